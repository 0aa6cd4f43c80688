import { gistOf } from '../evidence.ts';
import { writeBehind } from '../write-behind.ts';
import { defineLiveContract, type LiveFinding } from '../live-contract.ts';

export default defineLiveContract({
  id: 'session/meter-replays',
  title: 'The token meter replays each session',
  explanation: `Compaction asks the token meter to replay the whole log. An assistant message outside a step, or with a made-up
turn or step, loads and displays, but makes the meter throw for good.`,
  stage: 'reloaded',
  check({ host, sessions }) {
    if (sessions.every(({ meter }) => !meter)) return { skipped: 'No session could be loaded.' };
    return sessions.flatMap(({ sessionId, meter }): LiveFinding[] => {
      if (meter?.error === undefined) return [];
      return [
        {
          severity: 'error',
          message: "The host's token meter throws on a session that the plugin wrote to.",
          impact: 'The conversation can never be compacted, so it ends when the context is full.',
          fix: 'Never append an assistant message. Put markers and edits in a user-role carrier, as dsh-plugin-kit/host does.',
          evidence: gistOf(meter.error),
          trace: writeBehind(host, sessionId, meter.error),
        },
      ];
    });
  },
});
