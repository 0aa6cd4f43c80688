import type { Command } from 'commander';
import type { Report } from '../checks/report.ts';
import { collect, printJson } from './command.ts';

/** The options that `check` and `test` share. */
export interface ReportOptions {
  host?: string[];
  with?: string[];
  strict?: boolean;
  json?: boolean;
}

export function withReportOptions(command: Command): Command {
  return command
    .argument('[plugin...]', 'folders, tarballs or registry specs', ['.'])
    .option('--host <version or path>', 'a DSH version or an installed runtime; may repeat', collect)
    .option('--with <plugin>', 'another plugin that it needs; may repeat', collect)
    .option('--strict', 'fail on warnings too')
    .option('--json', 'print the report as one JSON document');
}

/** Prints the report and sets the exit code. */
export async function finishWith(report: Report, { json }: ReportOptions): Promise<void> {
  if (json) {
    printJson(report);
  } else {
    const { renderTerminal } = await import('../report/terminal.ts');
    process.stdout.write(renderTerminal(report, process.stdout.isTTY && process.stdout.hasColors()));
  }
  process.exitCode = report.ok ? 0 : 1;
}
