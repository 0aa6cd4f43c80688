import type { BlamedFinding } from '../blamed-findings.ts';
import { defineLiveContract, type LiveFinding } from '../live-contract.ts';

function consequenceOf({ rule, refusedBy }: BlamedFinding): Pick<LiveFinding, 'severity' | 'impact'> {
  if (refusedBy === 'host')
    return { severity: 'error', impact: 'After a restart, the conversation is broken for good.' };
  if (refusedBy === 'model') return { severity: 'error', impact: 'Every later prompt in the conversation fails.' };
  // The host loads such a log, but its chat view keys rows by message id and throws on the second.
  if (rule === 'message/repeated-id') return { severity: 'error', impact: 'The conversation no longer displays.' };
  return { severity: 'warning', impact: 'The conversation opens, but the host may count or show it wrongly.' };
}

export default defineLiveContract({
  id: 'session/follows-rules',
  title: "What the plugin writes to sessions follows the host's rules",
  explanation: `The rules of \`dsh-kit session check\` are run over every log that the host stored, those of child agents too. Only
events of the plugin's making count: those that its code appended, and messages that the host appended for it.`,
  stage: 'stored',
  check({ findings }) {
    if (!findings) return { skipped: 'No session log was stored.' };
    // session/audits-priced asks the running host's meter, which knows better than the rules' estimate.
    const isEstimate = ({ rule, refusedBy }: BlamedFinding): boolean => rule === 'audit/price' && !refusedBy;
    return findings
      .filter((finding) => finding.refusedBy !== 'upgrade' && !isEstimate(finding))
      .map((finding) => ({
        ...consequenceOf(finding),
        message: `Event ${finding.seq} breaks the rule ${finding.rule}. ${finding.message}`,
        fix: finding.fix,
        trace: finding.site,
      }));
  },
});
