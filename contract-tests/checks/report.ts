import type { PackedPlugin } from '../../sdk/tooling/packed-plugin.ts';
import { findKnownHost, type Evidence } from '../hosts/known-hosts.ts';
import type { PageReport } from './browser/page-report.ts';
import type { CheckResult } from './check.ts';

/** One plugin judged against one host. */
export interface Run {
  plugin: string;
  version: string;
  host: string;
  /** How the kit knows this host: `recorded` from a real one, read `from source`, or not at all. */
  evidence: Evidence | 'unknown';
  /** False for `check`, which starts no host. */
  live: boolean;
  /** The host's output and log, kept when a live contract fails. */
  hostLog?: string;
  /** What the browser saw, if one ran. */
  page?: PageReport | undefined;
}

export interface PluginResult extends CheckResult {
  plugin: string;
  version: string;
}

/** What `check` and `test` give, and what `--json` prints. */
export interface Report {
  ok: boolean;
  runs: Run[];
  results: PluginResult[];
}

export function reportRun(
  plugin: PackedPlugin,
  host: string,
  results: CheckResult[],
  run: Pick<Run, 'live' | 'hostLog' | 'page'>,
): Report {
  const evidence = findKnownHost(host)?.evidence ?? 'unknown';
  return {
    ok: results.every(({ outcome }) => outcome !== 'failed'),
    runs: [{ plugin: plugin.name, version: plugin.version, host, evidence, ...run }],
    results: results.map((result) => ({ ...result, plugin: plugin.name, version: plugin.version })),
  };
}

export function mergeReports(reports: Report[]): Report {
  return {
    ok: reports.every(({ ok }) => ok),
    runs: reports.flatMap(({ runs }) => runs),
    results: reports.flatMap(({ results }) => results),
  };
}

export function resultsOf(report: Report, run: Run): PluginResult[] {
  return report.results.filter(
    ({ plugin, version, host }) => plugin === run.plugin && version === run.version && host === run.host,
  );
}
