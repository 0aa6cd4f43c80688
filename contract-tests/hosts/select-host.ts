import { knownHosts, newestRecordedHost } from './known-hosts.ts';
import { declaresSupport } from './version-gate.ts';

/**
 * The version to test a plugin on when the user names none: the newest live-verified host that the plugin's
 * declared range admits, else the newest known one it admits. A range that admits none is for the static checks
 * to report, so it gets the host that is sure to run.
 */
export function defaultHostFor(manifest: Record<string, unknown>): string {
  const admitted = knownHosts.filter((host) => declaresSupport(manifest, host.version));
  const recorded = admitted.findLast((host) => host.evidence === 'recorded');
  return (recorded ?? admitted.at(-1) ?? newestRecordedHost()).version;
}
