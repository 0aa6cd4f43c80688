import type { Colors } from 'picocolors/types.js';
import type { SessionFinding, SessionReport } from '../../sdk/session/index.ts';
import { counted, inert } from './session-text.ts';

/** More of one rule says nothing new on a terminal. `--json` has them all. */
const SHOWN_PER_RULE = 5;

function consequence({ refusedBy, format }: SessionFinding): string | undefined {
  if (refusedBy === 'upgrade') return `A host in format ${format} or later will not open this session.`;
  return refusedBy === 'model' ? 'The host stores this, but sends a malformed request on every later turn.' : undefined;
}

function findingLines(finding: SessionFinding, colors: Colors): string[] {
  const { severity, rule, line, seq, plugin, message, fix } = finding;
  const label = severity === 'error' ? colors.red(severity) : colors.yellow(severity);
  const place = [
    ...(line === undefined ? [] : [`line ${line}`]),
    ...(seq === undefined ? [] : [`seq ${seq}`]),
    ...(plugin === undefined ? [] : [`written by ${inert(plugin)}`]),
  ];
  const details = [inert(message), consequence(finding), colors.dim(`Fix: ${fix}`)];
  return [
    `  ${label} ${colors.bold(rule)}  ${place.join(', ')}`.trimEnd(),
    ...details.flatMap((detail) => (detail === undefined ? [] : [`    ${detail}`])),
  ];
}

function reportLines(report: SessionReport, colors: Colors): string[] {
  const { format, events, turns, surface } = report;
  const figures = [
    `format ${format}`,
    counted(events, 'event'),
    counted(turns, 'turn'),
    counted(surface.length, 'message'),
  ];
  const verdict = report.ok ? colors.green('ok  ') : colors.red('FAIL');
  const lines = [`${verdict} ${inert(report.path)}${format === null ? '' : colors.dim(`  ${figures.join(', ')}`)}`];

  const seen = new Map<string, number>();
  let omitted = report.omittedFindings;
  for (const finding of report.findings) {
    const kind = `${finding.severity} ${finding.rule}`;
    const earlier = seen.get(kind) ?? 0;
    seen.set(kind, earlier + 1);
    if (earlier < SHOWN_PER_RULE) lines.push(...findingLines(finding, colors));
    else omitted += 1;
  }
  return omitted === 0 ? lines : [...lines, colors.dim(`  and ${omitted} more of the same rules`)];
}

/** What `session check` prints. Among several sessions, the clean ones are only counted. */
export function renderSessionReports(reports: SessionReport[], colors: Colors): string {
  const notable = reports.filter((report) => report.findings.length > 0);
  const failed = reports.filter((report) => !report.ok).length;
  const lines = (reports.length === 1 ? reports : notable).flatMap((report) => [...reportLines(report, colors), '']);
  const totals = `${reports.length - notable.length} clean, ${notable.length - failed} with warnings, ${failed} failed`;
  return [...lines, `${counted(reports.length, 'session')}: ${totals}.\n`].join('\n');
}
