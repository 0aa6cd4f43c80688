import type { Command } from 'commander';

/**
 * One file in `commands/`. Every one is loaded to print `--help`, so it only declares its arguments
 * and imports its work inside the action.
 */
export interface CommandDefinition {
  /** Position in `--help`, lowest first. */
  order: number;
  register(program: Command): void;
}

/** Help text for `addHelpText('after', …)`. */
export function examples(...commandLines: string[]): string {
  return `\nExamples:\n${commandLines.map((line) => `  dsh-kit ${line}`).join('\n')}`;
}

/** Parser for an option that may repeat. */
export function collect(value: string, previous: string[] = []): string[] {
  return [...previous, value];
}

/** The one document that `--json` writes to stdout. */
export function printJson(document: unknown): void {
  process.stdout.write(`${JSON.stringify(document, undefined, 2)}\n`);
}
