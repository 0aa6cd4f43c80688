import type { TestHost } from '../../../harness/test-host.ts';
import { listenerBehind, MISSING_NAME } from '../code-mistakes.ts';
import { gistOf } from '../evidence.ts';
import { defineLiveContract } from '../live-contract.ts';
import { passesThrough } from '../locate-finding.ts';

/** How the host words an error that it caught from a listener and then carried on. */
const CONTAINED = /\b(listener|observer)\b.*\b(threw|failed|rejected)\b/;
const MAX_FINDINGS = 3;

/** The host's own listeners throw too: on 0.1.0-rc.8, one does whenever a subagent ends. */
function traceOf(host: TestHost, pluginName: string, text: string): string | undefined {
  if (CONTAINED.test(text)) return listenerBehind(host, text);
  // What a route handler throws is logged with its stack.
  return MISSING_NAME.test(text) && passesThrough(text, pluginName) ? text : undefined;
}

export default defineLiveContract({
  id: 'host/swallows-no-errors',
  title: "The host has not had to swallow a listener's error",
  explanation: `When a listener of a session, agent or tool event throws, the host writes a warning to \`ctx.logger\`, which it
does not print, and carries on. The rest of that listener never runs. The same goes for a route handler that calls something
that is not there.`,
  stage: 'ended',
  check({ host, plugin }) {
    const texts = host.logs.filter(({ level, byPlugin }) => level === 'warn' && !byPlugin).map(({ text }) => text);
    const byTrace = new Map(texts.map((text) => [traceOf(host, plugin.name, text), text]));
    byTrace.delete(undefined);
    return [...byTrace].slice(0, MAX_FINDINGS).map(([trace, text]) => ({
      severity: 'warning',
      message: 'A listener or handler threw, and the host carried on without a word.',
      impact: 'Part of the plugin silently does nothing.',
      fix: 'Fix the error shown. "dsh-kit compat" shows which host APIs have changed.',
      evidence: gistOf(text.replace(/^(session|agent) "[^"]+": /, '')),
      trace,
    }));
  },
});
