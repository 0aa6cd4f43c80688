// The DSH versions that `create` and `init` write into a plugin, all taken from the table of known hosts.
import SemVer from 'semver/classes/semver.js';
import { knownHosts } from '../hosts/known-hosts.ts';
import { defaultHostFor } from '../hosts/select-host.ts';
import { declaresSupport } from '../hosts/version-gate.ts';

/** Every known host. The `-0` keeps out the prereleases of the next line, which DSH would otherwise admit. */
export function knownHostRange(): string {
  const { major, minor } = new SemVer((knownHosts.at(-1) ?? knownHosts[0]).version);
  return `>=${knownHosts[0].version} <${major}.${minor + 1}.0-0`;
}

/** The plugin's default host, and of each minor line it supports, the newest that is not an alpha. */
export function matrixHosts(manifest: Record<string, unknown>): string[] {
  const newestOfLine = new Map<string, string>();
  for (const { version } of knownHosts) {
    const { major, minor, prerelease } = new SemVer(version);
    if (prerelease[0] !== 'alpha' && declaresSupport(manifest, version)) newestOfLine.set(`${major}.${minor}`, version);
  }
  return [...new Set([defaultHostFor(manifest), ...newestOfLine.values()])];
}
