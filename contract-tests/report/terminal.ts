import pc from 'picocolors';
import type { CheckResult, Finding } from '../checks/check.ts';
import { resultsOf, type Report, type Run } from '../checks/report.ts';
import { printable } from './printable.ts';
import { caveatOf, namesOf, passesOf, placeOf, skipsOf, summaryOf, titleOf } from './summary.ts';
import { offerOf } from './page-summary.ts';

type Colors = ReturnType<typeof pc.createColors>;

const INDENT = ' '.repeat(8);
const LIST_WIDTH = 90;

function indented(text: string, prefix = INDENT): string[] {
  return printable(text)
    .split('\n')
    .map((line) => prefix + line);
}

function findingLines(finding: Finding, colors: Colors): string[] {
  const severity = finding.severity === 'error' ? colors.red('error') : colors.yellow('warning');
  const place = placeOf(finding);
  return [
    `${INDENT}${severity}${place ? ` at ${colors.cyan(printable(place))}` : ''}`,
    ...indented(finding.message),
    ...indented(`Users would see: ${finding.impact}`),
    ...indented(`Fix: ${finding.fix}`),
    ...(finding.evidence ? indented(finding.evidence, `${INDENT}| `).map(colors.dim) : []),
    '',
  ];
}

/** Fills lines with a list, breaking only between its items. */
function listLines(label: string, items: string[]): string[] {
  const lines: string[][] = [];
  for (const item of items) {
    const last = lines.at(-1);
    if (last && [...last, item].join(', ').length < LIST_WIDTH) last.push(item);
    else lines.push([item]);
  }
  return lines.map(
    (line, index) => `${index === 0 ? `  ${label}  ` : INDENT}${line.join(', ')}${index < lines.length - 1 ? ',' : ''}`,
  );
}

function skipLines([reason, results]: [string, CheckResult[]]): string[] {
  const names = listLines('skip', namesOf(results));
  const together = `${names[0]}: ${printable(reason)}`;
  const fits = names.length === 1 && together.length <= INDENT.length + LIST_WIDTH && !together.includes('\n');
  return fits ? [together] : [...names, ...indented(reason)];
}

function resultLines({ id, title, outcome, findings }: CheckResult, colors: Colors): string[] {
  const label = outcome === 'failed' ? colors.red('FAIL') : colors.yellow('warn');
  return [`  ${label}  ${id}  ${colors.dim(title)}`, ...findings.flatMap((finding) => findingLines(finding, colors))];
}

function runLines(run: Run, results: CheckResult[], colors: Colors): string[] {
  const withFindings = results.filter(({ findings }) => findings.length > 0);
  const caveat = caveatOf(run);
  const offer = run.page?.toolMatrix && offerOf(run.page.toolMatrix);
  return [
    colors.bold(printable(titleOf(run))),
    ...(caveat ? [colors.yellow(caveat)] : []),
    ...listLines(colors.green('pass'), passesOf(results)),
    ...skipsOf(results).flatMap(skipLines).map(colors.dim),
    ...(offer ? indented(offer, '  ') : []),
    '',
    // What needs attention comes last, where the eye is when the run ends.
    ...withFindings.flatMap((result) => resultLines(result, colors)),
    ...(run.hostLog ? [`Host log: ${printable(run.hostLog)}`, ''] : []),
  ];
}

export function renderTerminal(report: Report, color: boolean): string {
  const colors = pc.createColors(color);
  const withFindings = report.results.find(({ findings }) => findings.length > 0);
  const verdict = report.ok ? colors.green('PASSED') : colors.red('FAILED');
  return [
    ...report.runs.flatMap((run) => runLines(run, resultsOf(report, run), colors)),
    `${verdict}: ${summaryOf(report.results)}`,
    ...(withFindings ? [colors.dim(`More on a check: dsh-kit explain ${withFindings.id}`)] : []),
    '',
  ].join('\n');
}
