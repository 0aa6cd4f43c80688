import type { PageReport } from '../checks/browser/page-report.ts';
import type { CheckResult, Finding } from '../checks/check.ts';
import { resultsOf, type Report, type Run } from '../checks/report.ts';
import { hostMatrixOf } from './host-matrix.ts';
import { checklistOf, TOOL_MATRIX_HEADINGS, toolMatrixRows, yesOrNo } from './page-summary.ts';
import { printable } from './printable.ts';
import {
  namesOf,
  passesOf,
  caveatOf,
  overallStatus,
  placeOf,
  skipsOf,
  statusOf,
  summaryOf,
  titleOf,
} from './summary.ts';

/** Markup, and what GitHub makes links, emoji and formulas of. */
const SPECIAL = /[\\`*_[\]<>&|~#$]|:(?=\/\/|[\w+-]+:)|(?<=www)\./gi;
/** GitHub finds mentions and issue numbers after it has read the escapes. Only a break in the text stops it. */
const MENTION = /@(?=[a-z])|#(?=\d)/gi;

/** One line that stays text. It must not start a line, where a digit or a dash would make a list. */
function text(raw: string): string {
  return printable(raw).replaceAll(/\s+/g, ' ').replaceAll(SPECIAL, '\\$&').replaceAll(MENTION, '$&<!-- -->');
}

/** An indented block has no fence for its content to close. */
function codeBlock(raw: string): string {
  return printable(raw).replaceAll(/^/gm, '    ');
}

function table(headings: string[], rows: string[][]): string {
  const line = (cells: string[]): string => `| ${cells.join(' | ')} |`;
  return [line(headings), line(headings.map(() => '---')), ...rows.map(line)].join('\n');
}

function matrixTable(report: Report): string {
  const { hosts, rows } = hostMatrixOf(report);
  return table(
    ['Plugin', ...hosts.map(text)],
    rows.map(({ plugin, cells }) => [
      text(plugin),
      ...cells.map((cell) => (cell ? `**${overallStatus(cell.results)}**: ${summaryOf(cell.results)}` : 'not run')),
    ]),
  );
}

function findingBlocks(finding: Finding): string[] {
  const place = placeOf(finding);
  return [
    `**${finding.severity}**${place ? ` at ${text(place)}` : ''}: ${text(finding.message)}`,
    `Users would see: ${text(finding.impact)}`,
    `Fix: ${text(finding.fix)}`,
    ...(finding.evidence ? [codeBlock(finding.evidence)] : []),
  ];
}

function resultBlocks(result: CheckResult): string[] {
  return [
    `### ${text(result.id)} ${statusOf(result)}: ${text(result.title)}`,
    ...result.findings.flatMap(findingBlocks),
  ];
}

function pageBlocks(page: PageReport, results: CheckResult[]): string[] {
  const rows = checklistOf(page, results).map((line) => [
    String(line.number),
    text(line.title),
    line.status,
    yesOrNo(line.shownWithoutPlugin),
    line.evidence.map(text).join('<br>'),
  ]);
  const toolRows = page.toolMatrix && toolMatrixRows(page.toolMatrix).map((row) => row.map(text));
  return [
    '### Visual checklist',
    table(['#', 'Item', 'Result', 'With no plugin', 'Evidence'], rows),
    ...(toolRows ? ['### Tool matrix', table(TOOL_MATRIX_HEADINGS, toolRows)] : []),
  ];
}

function runBlocks(run: Run, results: CheckResult[]): string[] {
  const caveat = caveatOf(run);
  const clean = passesOf(results);
  return [
    `## ${text(titleOf(run))}`,
    ...(caveat ? [`Note: ${text(caveat)}`] : []),
    ...(clean.length > 0 ? [`Passed: ${text(clean.join(', '))}.`] : []),
    ...skipsOf(results).map(([reason, skipped]) => `Skipped ${text(namesOf(skipped).join(', '))}: ${text(reason)}`),
    ...results.filter(({ findings }) => findings.length > 0).flatMap(resultBlocks),
    ...(run.page ? pageBlocks(run.page, results) : []),
  ];
}

/** For a pull request or a CI job's summary. */
export function renderMarkdown(report: Report): string {
  const blocks = [
    `# dsh-kit: ${report.ok ? 'passed' : 'failed'}`,
    matrixTable(report),
    ...report.runs.flatMap((run) => runBlocks(run, resultsOf(report, run))),
  ];
  return `${blocks.join('\n\n')}\n`;
}
