import { defineLiveContract } from '../live-contract.ts';

export default defineLiveContract({
  id: 'session/survives-upgrade',
  title: 'What the plugin writes to sessions survives an upgrade of DSH',
  explanation: `A newer host migrates each old log when it opens it, and one event that it refuses makes the whole session
unreadable. Older hosts store such events without complaint: a source kind of the plugin's own, an extra key, an assistant
message as a replacement. The migration rules were read from upstream's source. What the host wrote by itself is not counted.`,
  stage: 'stored',
  check({ findings }) {
    if (!findings) return { skipped: 'No session log was stored.' };
    return findings
      .filter(({ refusedBy }) => refusedBy === 'upgrade')
      .map(({ seq, rule, format, message, fix, site }) => ({
        severity: 'error',
        message: `Hosts with session format ${format} or later refuse event ${seq} (${rule}). ${message}`,
        impact: 'The conversation works today, and is lost for good when the user upgrades DSH.',
        fix,
        trace: site,
      }));
  },
});
