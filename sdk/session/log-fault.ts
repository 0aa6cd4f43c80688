import { KitError } from '../contracts/kit-error.ts';
import type { FileRule, SessionFinding } from '../contracts/rules/finding.ts';

export const RESTORE_FIX = 'Restore the log from a backup. The host never writes it this way.';

/** Damage to a log's file, past which nothing can be read. */
export class LogFault extends KitError {
  readonly rule: FileRule;
  readonly line: number | undefined;

  constructor(rule: FileRule, message: string, fix: string, line?: number) {
    super('plugin', message, fix);
    this.rule = rule;
    this.line = line;
  }

  toFinding(): SessionFinding {
    const { rule, message, fix, line } = this;
    // Past the kit's own limits, what the host would do is unknown.
    const refusal = rule === 'log/limit' || rule === 'log/format' ? {} : { refusedBy: 'host' as const };
    return { rule, severity: 'error', ...refusal, ...(line === undefined ? {} : { line }), message, fix };
  }
}

/** For callers that throw a fault, where no report says which file it is in. */
export function namingFile(thrown: unknown, path: string): unknown {
  if (!(thrown instanceof LogFault)) return thrown;
  return new KitError(thrown.blame, `${path}: ${thrown.message}`, thrown.fix, { cause: thrown });
}
