import type { CheckResult, Finding } from '../checks/check.ts';
import type { Run } from '../checks/report.ts';

function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

/** Such as "31 passed, 2 failed, 4 skipped; 2 errors, 1 warning". */
export function summaryOf(results: CheckResult[]): string {
  const outcomes = (['passed', 'failed', 'skipped'] as const).map(
    (outcome) => `${results.filter((result) => result.outcome === outcome).length} ${outcome}`,
  );
  const findings = results.flatMap((result) => result.findings);
  const severities = (['error', 'warning'] as const).map((severity) =>
    counted(findings.filter((finding) => finding.severity === severity).length, severity),
  );
  return `${outcomes.join(', ')}; ${severities.join(', ')}`;
}

export function placeOf({ file, line }: Finding): string | undefined {
  return file === undefined || line === undefined ? file : `${file}:${line}`;
}

export function titleOf({ plugin, version, host }: Run): string {
  return `${plugin}@${version} on DSH ${host}`;
}

/** What a reader must know about how far this run can be trusted, if anything. */
export function caveatOf({ evidence, live, host }: Run): string | undefined {
  if (evidence === 'recorded') return undefined;
  const knowledge =
    evidence === 'unknown' ? `The kit does not know DSH ${host}` : `The kit knows DSH ${host} from source only`;
  return live ? `${knowledge}; its authors have not run its driver against this version.` : `${knowledge}.`;
}
