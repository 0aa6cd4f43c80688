import pc from 'picocolors';
import type { CheckResult, Finding } from '../checks/check.ts';
import { resultsOf, type Report, type Run } from '../checks/report.ts';
import { printable } from './printable.ts';
import { caveatOf, placeOf, summaryOf, titleOf } from './summary.ts';

type Colors = ReturnType<typeof pc.createColors>;

const INDENT = ' '.repeat(8);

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

function resultLines(
  { id, title, outcome, reason = '', findings }: CheckResult,
  width: number,
  colors: Colors,
): string[] {
  const name = id.padEnd(width);
  if (outcome === 'skipped') return [colors.dim(`  skip  ${name}  ${printable(reason).replaceAll('\n', ' ')}`)];
  let label = colors.green('pass');
  if (outcome === 'failed') label = colors.red('FAIL');
  else if (findings.length > 0) label = colors.yellow('warn');
  return [`  ${label}  ${name}  ${colors.dim(title)}`, ...findings.flatMap((finding) => findingLines(finding, colors))];
}

function runLines(run: Run, results: CheckResult[], colors: Colors): string[] {
  const width = Math.max(...results.map(({ id }) => id.length));
  // What needs attention comes last, where the eye is when the run ends.
  const ordered = results.toSorted(
    (left, right) => Number(left.findings.length > 0) - Number(right.findings.length > 0),
  );
  const caveat = caveatOf(run);
  return [
    colors.bold(printable(titleOf(run))),
    ...(caveat ? [colors.yellow(caveat)] : []),
    ...ordered.flatMap((result) => resultLines(result, width, colors)),
    ...(run.hostLog ? [`Host log: ${run.hostLog}`] : []),
    '',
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
