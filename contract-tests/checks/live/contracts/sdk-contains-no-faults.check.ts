import { gistOf } from '../evidence.ts';
import { defineLiveContract, type LiveFinding } from '../live-contract.ts';

/** Faults after which part of the plugin never runs, or runs on after the unload. */
const LASTING = /^Route conflict|failed to start|ignored its abort signal/;
const MAX_FINDINGS = 10;

function findingOf(text: string): LiveFinding {
  const isLasting = LASTING.test(text);
  return {
    severity: isLasting ? 'error' : 'warning',
    message: 'The SDK caught a fault of the plugin, and kept it from the host.',
    impact: isLasting
      ? 'Part of the plugin never runs, or does not stop.'
      : 'That piece of work, or that card, is lost.',
    fix: 'Fix the error shown.',
    evidence: gistOf(text),
    trace: text,
  };
}

export default defineLiveContract({
  id: 'sdk/contains-no-faults',
  title: 'The SDK has not had to contain a fault',
  explanation: `The helpers of \`dsh-plugin-kit/host\` keep a throwing \`apply\`, handler, presenter or background task from taking
the host down. That protects users, and must not hide the fault from the author.`,
  stage: 'ended',
  check({ host }) {
    const byHeadline = new Map(host.journal.contained.map((text) => [text.split('\n')[0], text]));
    return [...byHeadline.values()].slice(0, MAX_FINDINGS).map(findingOf);
  },
});
