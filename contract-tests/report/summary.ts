import type { CheckResult, Finding } from '../checks/check.ts';
import type { Run } from '../checks/report.ts';
import { counted } from './session-text.ts';

const MAX_NAMED = 2;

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

/** A result as people read it: one that passed with warnings stands out. */
export type Status = 'passed' | 'warned' | 'failed' | 'skipped';

export function statusOf({ outcome, findings }: CheckResult): Status {
  return outcome === 'passed' && findings.length > 0 ? 'warned' : outcome;
}

/** The gravest status among a run's results. */
export function overallStatus(results: CheckResult[]): Status {
  const statuses = results.map(statusOf);
  return (['failed', 'warned', 'passed'] as const).find((status) => statuses.includes(status)) ?? 'skipped';
}

export function groupBy<Item>(items: Item[], keyOf: (item: Item) => string): [key: string, items: Item[]][] {
  const groups = new Map<string, Item[]>();
  for (const item of items) groups.set(keyOf(item), [...(groups.get(keyOf(item)) ?? []), item]);
  return [...groups];
}

function areaOf({ id }: CheckResult): string {
  return id.split('/', 1)[0] ?? id;
}

function countedAreas(results: CheckResult[]): string[] {
  return groupBy(results, areaOf).map(([area, { length }]) => `${area} (${length})`);
}

/** A few checks by id; more of them by area, such as ["page (2)", "checklist (12)"]. */
export function namesOf(results: CheckResult[]): string[] {
  return results.length <= MAX_NAMED ? results.map(({ id }) => id) : countedAreas(results);
}

/** The checks that passed with no finding, such as ["manifest (8)", "page (2)"]. */
export function passesOf(results: CheckResult[]): string[] {
  return countedAreas(results.filter((result) => statusOf(result) === 'passed'));
}

/** The skipped results, under each reason. */
export function skipsOf(results: CheckResult[]): [reason: string, results: CheckResult[]][] {
  return groupBy(
    results.filter(({ outcome }) => outcome === 'skipped'),
    ({ reason = '' }) => reason,
  );
}

/** A finding's parts as plain lines, for formats with no layout of their own. */
export function findingText({ message, impact, fix, evidence }: Finding): string {
  return [message, `Users would see: ${impact}`, `Fix: ${fix}`, ...(evidence ? [evidence] : [])].join('\n');
}
