import { gistOf } from '../evidence.ts';
import { writeBehind } from '../write-behind.ts';
import { defineLiveContract, type LiveFinding } from '../live-contract.ts';

/** The host's refusal when a session's provider has gone, as a plugin's does with it. The user picks another model. */
const NO_PROVIDER = 'model-unavailable';

export default defineLiveContract({
  id: 'session/continues-without-plugin',
  title: 'Sessions take one more turn after the plugin is removed',
  explanation: `Each session is resumed on the host without the plugin, and prompted. The model request is built from the stored
log, so an empty carrier, or a span that split a tool call from its result, fails here for good.`,
  stage: 'reloaded',
  check({ host, sessions }) {
    if (sessions.every(({ turn }) => !turn)) return { skipped: 'No session could be loaded.' };
    const served = sessions.filter(({ turn }) => !turn?.error?.includes(NO_PROVIDER));
    if (served.length === 0) return { skipped: "The sessions use the plugin's own model provider." };
    return served.flatMap(({ sessionId, turn }): LiveFinding[] => {
      if (!turn || turn.value?.outcome === 'completed') return [];
      const error = turn.error ?? turn.value.error?.message ?? `The turn ended as "${turn.value.outcome}".`;
      return [
        {
          severity: 'error',
          message:
            'After a restart without the plugin, a session that the plugin took part in cannot take another turn.',
          impact: 'Every later prompt in that conversation fails, and uninstalling the plugin does not help.',
          fix: 'Replace only whole tool exchanges, with a carrier that has text, and queue messages through the agent, not the log.',
          evidence: gistOf(error),
          trace: writeBehind(host, sessionId, error),
        },
      ];
    });
  },
});
