import type { PackedPlugin } from '../../../sdk/tooling/packed-plugin.ts';
import { HostApi } from '../../surface/host-api.ts';
import { type CheckResult, type Finding, toResult, type Verdict } from '../check.ts';
import { applyWaivers } from '../waivers.ts';
import { allStaticChecks } from './all-static-checks.ts';
import { analysePlugin, type PluginAnalysis } from './analysis/analyse-plugin.ts';
import type { Observation, PlacedFinding, StaticCheck } from './static-check.ts';

export interface StaticCheckOptions {
  /** A DSH version. It need not be installed. */
  host: string;
  strict: boolean;
  /** Defaults to `web`. */
  profile?: string;
  /** Plugins installed beside this one, whose packages and services it may use. */
  companions?: readonly PackedPlugin[];
}

/** Starts the reason of a check that was skipped because the host's surface is not known. */
export const UNKNOWN = 'Unknown:';

/** One place may be reached along several paths through the code. */
function distinctInOrder(findings: readonly PlacedFinding[]): PlacedFinding[] {
  const byText = new Map(findings.map((found) => [`${found.file}:${found.line}:${found.message}`, found]));
  return [...byText.values()].toSorted((a, b) => a.file.localeCompare(b.file, 'en') || (a.line ?? 0) - (b.line ?? 0));
}

async function toVerdict(observations: Observation[], plugin: PluginAnalysis, host: string): Promise<Verdict> {
  const placed = distinctInOrder(observations.filter((observation) => 'severity' in observation));
  const unknown = new Set(observations.flatMap((observation) => ('unknown' in observation ? observation.unknown : [])));
  if (placed.length === 0 && unknown.size > 0) {
    return { skipped: `${UNKNOWN} DSH ${host} was not recorded, and may or may not have ${[...unknown].join(', ')}.` };
  }
  const findings: Finding[] = [];
  for (const { column, ...found } of placed) {
    findings.push({ ...found, ...(await plugin.sourceMaps.originOf({ file: found.file, line: found.line, column })) });
  }
  return findings;
}

/** Runs checks on a plugin that has been read already. */
export async function judgePlugin(
  plugin: PluginAnalysis,
  checks: readonly StaticCheck[],
  { host, strict, profile = 'web' }: Omit<StaticCheckOptions, 'companions'>,
): Promise<CheckResult[]> {
  const target = { host: new HostApi(host), profile };
  const results: CheckResult[] = [];
  for (const check of checks) {
    results.push(toResult(check, host, await toVerdict(check.run(plugin, target), plugin, host), strict));
  }
  return applyWaivers(results, plugin.manifest);
}

/** Judges a plugin's files against a host version, and runs none of its code. Waivers are applied. */
export function runStaticChecks(plugin: PackedPlugin, options: StaticCheckOptions): Promise<CheckResult[]> {
  return judgePlugin(analysePlugin(plugin, options.companions), allStaticChecks, options);
}
