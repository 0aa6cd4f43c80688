import type { CheckResult } from '../checks/check.ts';
import { resultsOf, type Report } from '../checks/report.ts';
import { groupBy } from './summary.ts';

/** Plugins down, hosts across. */
export interface HostMatrix {
  /** Each with its evidence, such as "0.2.0-rc.2 (from source)". */
  hosts: string[];
  /** A cell is undefined where that plugin was not judged on that host. `run` is an index into `report.runs`. */
  rows: { plugin: string; cells: ({ run: number; results: CheckResult[] } | undefined)[] }[];
}

export function hostMatrixOf(report: Report): HostMatrix {
  const evidenceByHost = new Map(report.runs.map(({ host, evidence }) => [host, evidence]));
  return {
    hosts: Array.from(evidenceByHost, ([host, evidence]) => `${host} (${evidence})`),
    rows: groupBy(report.runs, ({ plugin, version }) => `${plugin}@${version}`).map(([plugin, runs]) => ({
      plugin,
      cells: Array.from(evidenceByHost.keys(), (host) => {
        const run = runs.find((candidate) => candidate.host === host);
        return run && { run: report.runs.indexOf(run), results: resultsOf(report, run) };
      }),
    })),
  };
}
