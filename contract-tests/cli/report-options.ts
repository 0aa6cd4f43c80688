import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { InvalidArgumentError, type Command } from 'commander';
import type { Report } from '../checks/report.ts';
import type { ReportFormat } from '../report/report-files.ts';
import { collect, printJson } from './command.ts';

const FORMATS: [ReportFormat, description: string][] = [
  ['html', 'also write one self-contained page'],
  ['markdown', 'also write Markdown, for a pull request or a job summary'],
  ['junit', 'also write JUnit XML'],
  ['sarif', 'also write SARIF, for code scanning'],
];
/** A plugin or an option, named where the report's file was left out. Writing the report would destroy it. */
const NOT_A_REPORT = /^-|\.(tgz|tar|gz)$|(^|[\\/])package\.json$/i;

/** The options that `check` and `test` share. */
export interface ReportOptions extends Partial<Record<ReportFormat, string>> {
  host?: string[];
  with?: string[];
  strict?: boolean;
  json?: boolean;
}

function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}

function parseReportPath(path: string, format: ReportFormat, options: ReportOptions): string {
  if (NOT_A_REPORT.test(path) || isFolder(resolve(path))) {
    throw new InvalidArgumentError('Name the file to write the report to.');
  }
  const [rival] = FORMATS.find(([other]) => other !== format && resolve(options[other] ?? '') === resolve(path)) ?? [];
  if (rival) throw new InvalidArgumentError(`--${rival} writes to that file already.`);
  return path;
}

export function withReportOptions(command: Command): Command {
  command
    .argument('[plugin...]', 'folders, tarballs or registry specs', ['.'])
    .option('--host <version or path>', 'a DSH version or an installed runtime; may repeat', collect)
    .option('--with <plugin>', 'another plugin that it needs; may repeat', collect)
    .option('--strict', 'fail on warnings too')
    .option('--json', 'print the report as one JSON document');
  for (const [format, description] of FORMATS) {
    command.option(`--${format} <file>`, description, (path) => parseReportPath(path, format, command.opts()));
  }
  return command;
}

function withoutScreenshots(report: Report): Report {
  return {
    ...report,
    runs: report.runs.map((run) => ({ ...run, page: run.page && { ...run.page, screenshots: undefined } })),
  };
}

/** Prints the report, writes the files that were asked for, and sets the exit code. */
export async function finishWith(report: Report, plugins: string[], options: ReportOptions): Promise<void> {
  if (!options.json) {
    const { renderTerminal } = await import('../report/terminal.ts');
    process.stdout.write(renderTerminal(report, process.stdout.isTTY && process.stdout.hasColors()));
  }
  for (const [format] of FORMATS) {
    const path = options[format];
    if (path === undefined) continue;
    const { writeReport } = await import('../report/report-files.ts');
    await writeReport(format, path, report, plugins);
  }
  // Last, because a file that cannot be written prints a JSON document of its own.
  if (options.json) printJson(withoutScreenshots(report));
  process.exitCode = report.ok ? 0 : 1;
}
