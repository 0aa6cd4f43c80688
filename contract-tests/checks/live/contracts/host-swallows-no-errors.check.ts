import { gistOf } from '../evidence.ts';
import { defineLiveContract } from '../live-contract.ts';

/** How the host words an error that it caught from a listener and then carried on. */
const CONTAINED = /\b(listener|observer)\b.*\b(threw|failed|rejected)\b/;

export default defineLiveContract({
  id: 'host/swallows-no-errors',
  title: "The host has not had to swallow a listener's error",
  explanation: `When a listener of a session, agent or tool event throws, the host writes a warning to \`ctx.logger\`, which it
does not print, and carries on. The rest of that listener never runs.`,
  stage: 'ended',
  check({ host }) {
    const swallowed = host.logs.filter(
      ({ level, byPlugin, text }) => level !== 'info' && !byPlugin && CONTAINED.test(text),
    );
    const distinct = new Set(swallowed.map(({ text }) => text.replace(/^(session|agent) "[^"]+": /, '')));
    return [...distinct].slice(0, 3).map((text) => ({
      severity: 'warning',
      message: 'A listener threw, and the host carried on without a word.',
      impact: 'Part of the plugin silently does nothing.',
      fix: 'Fix the error shown. "dsh-kit compat" shows which host APIs have changed.',
      evidence: gistOf(text),
      trace: text,
    }));
  },
});
