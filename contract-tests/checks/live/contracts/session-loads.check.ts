import { gistOf } from '../evidence.ts';
import { writeBehind } from '../write-behind.ts';
import { defineLiveContract, type LiveFinding } from '../live-contract.ts';

function fixFor(error: string): string {
  if (/unknown to this harness|event type/.test(error)) {
    return "Append only the host's own event types, and keep your data in a store of your own, keyed by message id.";
  }
  return 'Write through dsh-plugin-kit/host, which gives each message an id, prices each audit, and checks before it writes.';
}

export default defineLiveContract({
  id: 'session/loads-without-plugin',
  title: 'Sessions load after the plugin is removed',
  explanation: `\`session.append\` accepts much that the host refuses when it loads the log again: an event type of the plugin's
own, a message with no id, a wrongly priced audit. All is well until a restart. Adding the type to the host's known set only
moves the failure to the day the plugin is uninstalled, so the history is read on a new process without the plugin.`,
  stage: 'reloaded',
  check({ host, sessions }) {
    if (sessions.length === 0) return { skipped: 'No session was stored.' };
    return sessions.flatMap(({ sessionId, history: { error } }): LiveFinding[] => {
      if (error === undefined) return [];
      return [
        {
          severity: 'error',
          message:
            'After a restart without the plugin, the host refuses the history of a session that the plugin took part in.',
          impact: 'The conversation can never be opened again, and uninstalling the plugin does not help.',
          fix: fixFor(error),
          evidence: gistOf(error),
          trace: writeBehind(host, sessionId, error),
        },
      ];
    });
  },
});
