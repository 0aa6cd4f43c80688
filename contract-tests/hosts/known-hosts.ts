import lte from 'semver/functions/lte.js';

/** `recorded`: seen on a running host. `from source`: read in upstream's repository, never run. */
export type Evidence = 'recorded' | 'from source';

/** What the host compares with its own version. With `engines`, a plugin's `engines.dsh` replaces its peers. */
export type VersionGate = 'none' | 'peers' | 'engines';

export interface KnownHost {
  readonly version: string;
  readonly sessionFormat: number;
  readonly evidence: Evidence;
  /** The deepseek-ai/deepseek-harness commit that was read. Absent if nearby commits and upgrade guides were. */
  readonly commit?: string;
  /** The Node versions it runs on, from `engines.node` at the root of upstream's repository. */
  readonly node: string;
  readonly versionGate: VersionGate;
}

const node22 = '^22.19.0 || >=24.0.0';
const node24 = '>=24.9.0';
const node24Patched = '^24.22.3 || >=26.13.1';

/** Oldest first. To add a host version, add its row, and show it in docs/hosts.md. */
// prettier-ignore
export const knownHosts: readonly [KnownHost, ...KnownHost[]] = [
  { version: '0.1.0-rc.8',    sessionFormat: 0, versionGate: 'none',    node: node22, evidence: 'recorded',    commit: '141eb6f' },
  { version: '0.1.1-rc.2',    sessionFormat: 0, versionGate: 'none',    node: node22, evidence: 'from source', commit: 'b150a55' },
  { version: '0.1.2-alpha.4', sessionFormat: 0, versionGate: 'none',    node: node22, evidence: 'from source', commit: 'f9c5dd2' },
  { version: '0.1.3-alpha.2', sessionFormat: 2, versionGate: 'none',    node: node22, evidence: 'from source', commit: '3cbe0fb' },
  { version: '0.1.5-rc.2',    sessionFormat: 3, versionGate: 'none',    node: node22, evidence: 'from source', commit: 'fac0bd0' },
  { version: '0.1.7-rc.1',    sessionFormat: 4, versionGate: 'peers',   node: node22, evidence: 'from source' },
  { version: '0.1.7-rc.2',    sessionFormat: 4, versionGate: 'peers',   node: node22, evidence: 'from source', commit: 'eb0a43c' },
  { version: '0.2.0-rc.2',    sessionFormat: 4, versionGate: 'peers',   node: node22, evidence: 'from source' },
  { version: '0.2.1-alpha.1', sessionFormat: 4, versionGate: 'peers',   node: node22, evidence: 'from source', commit: 'f7ef25e' },
  { version: '0.2.1-alpha.4', sessionFormat: 4, versionGate: 'engines', node: node22, evidence: 'from source' },
  { version: '0.2.2-rc.2',    sessionFormat: 4, versionGate: 'engines', node: node24, evidence: 'from source', commit: '00fdf3a' },
  { version: '0.2.3-alpha.2', sessionFormat: 4, versionGate: 'engines', node: node24Patched, evidence: 'from source' },
];

/** The row of exactly this version. */
export function findKnownHost(version: string): KnownHost | undefined {
  return knownHosts.find((host) => host.version === version);
}

/** Whether `version` is `since` or later. For data that is keyed by the first version it applies to. */
export function isAtLeast(version: string, since: string): boolean {
  return lte(since, version);
}

/** The row that best describes any version: the newest one not after it. Its evidence does not carry over. */
export function nearestKnownHost(version: string): KnownHost {
  return knownHosts.findLast((host) => isAtLeast(version, host.version)) ?? knownHosts[0];
}

export function newestRecordedHost(): KnownHost {
  return knownHosts.findLast((host) => host.evidence === 'recorded') ?? knownHosts[0];
}
