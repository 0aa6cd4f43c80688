import compare from 'semver/functions/compare.js';
import { type Evidence, findKnownHost, isAtLeast, knownHosts } from '../../hosts/known-hosts.ts';
import { declaresSupport, gateRefusals } from '../../hosts/version-gate.ts';
import { hostChanges } from '../../surface/host-changes.ts';
import type { CheckResult, Finding } from '../check.ts';
import { allStaticChecks } from '../static/all-static-checks.ts';
import type { PluginAnalysis } from '../static/analysis/analyse-plugin.ts';
import admitsHost from '../static/manifest/admits-host.check.ts';
import { judgePlugin, UNKNOWN } from '../static/run-static-checks.ts';
import { rangeOf } from './range.ts';

/**
 * `passes` is said only of a recorded host. Of any other, the most that can be said is that no break is known:
 * `unknown`. `refused`: nothing is known to break, but the host's version gate turns the plugin away.
 */
export type HostStatus = 'passes' | 'unknown' | 'refused' | 'breaks';

export interface HostVerdict {
  version: string;
  evidence: Evidence;
  status: HostStatus;
  /** Whether the plugin's own range admits this version. */
  declared: boolean;
  /** A sentence for each check that met names which this version may or may not have. */
  unknown: string[];
}

/** One finding, and every listed version on which it holds. */
export interface Problem extends Finding {
  id: string;
  hosts: string[];
}

export interface Compatibility {
  name: string;
  version: string;
  /** False if it breaks on a listed version that its range admits, or if its range admits no known version. */
  ok: boolean;
  hosts: HostVerdict[];
  problems: Problem[];
  /** The versions on which no break is known. Null when there is none. */
  range: string | null;
}

export interface CompatibilityOptions {
  /** The versions to list. Defaults to every known one. */
  hosts?: readonly string[];
  profile?: string;
}

// The gate is judged apart, so that a range that is too narrow does not hide where the code would work.
const checks = allStaticChecks.filter((check) => !check.aboutPublishing && check !== admitsHost);
const knownVersions = knownHosts.map(({ version }) => version);

/** Every version at which the answer may change. */
function turningPoints(): string[] {
  const changes = hostChanges.map(({ since }) => since).filter((since) => isAtLeast(since, knownHosts[0].version));
  return [...new Set([...knownVersions, ...changes])].toSorted(compare);
}

function unknownNames(results: readonly CheckResult[]): string[] {
  return results.flatMap(({ reason }) => (reason?.startsWith(UNKNOWN) ? reason : []));
}

function hasError(results: readonly CheckResult[]): boolean {
  return results.some(({ outcome }) => outcome === 'failed');
}

function verdictOn(version: string, results: readonly CheckResult[], { manifest }: PluginAnalysis): HostVerdict {
  const evidence = findKnownHost(version)?.evidence ?? 'from source';
  let status: HostStatus = evidence === 'recorded' ? 'passes' : 'unknown';
  if (gateRefusals(manifest, version).length > 0) status = 'refused';
  if (hasError(results)) status = 'breaks';
  return { version, evidence, status, declared: declaresSupport(manifest, version), unknown: unknownNames(results) };
}

function collectProblems(byVersion: ReadonlyMap<string, CheckResult[]>, listed: readonly string[]): Problem[] {
  const problems = new Map<string, Problem>();
  for (const { id, host, findings } of [...byVersion.values()].flat()) {
    for (const found of findings) {
      const key = JSON.stringify([id, found]);
      const problem = problems.get(key) ?? { id, ...found, hosts: [] };
      problem.hosts.push(host);
      problems.set(key, problem);
    }
  }
  // A warning that holds everywhere is not about versions.
  return [...problems.values()]
    .filter(({ severity, hosts }) => severity === 'error' || hosts.length < byVersion.size)
    .map((problem) => ({ ...problem, hosts: listed.filter((version) => problem.hosts.includes(version)) }))
    .filter(({ hosts }) => hosts.length > 0);
}

/** Runs the static checks for each host version, on one reading of the plugin. */
export async function judgeCompatibility(
  plugin: PluginAnalysis,
  { hosts: listed = knownVersions, profile }: CompatibilityOptions = {},
): Promise<Compatibility> {
  const points = turningPoints();
  const byVersion = new Map<string, CheckResult[]>();
  for (const host of new Set([...points, ...listed])) {
    byVersion.set(host, await judgePlugin(plugin, checks, { host, strict: false, profile }));
  }
  const resultsOn = (version: string): CheckResult[] => byVersion.get(version) ?? [];
  const hosts = listed.map((version) => verdictOn(version, resultsOn(version), plugin));
  const admitsAny = knownVersions.some((version) => declaresSupport(plugin.manifest, version));
  return {
    name: plugin.name,
    version: plugin.version,
    ok: admitsAny && !hosts.some(({ status, declared }) => declared && status === 'breaks'),
    hosts,
    problems: collectProblems(byVersion, listed),
    range: rangeOf(points, (version) => !hasError(resultsOn(version)) && unknownNames(resultsOn(version)).length === 0),
  };
}
