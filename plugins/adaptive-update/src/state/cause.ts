/** Why an update cannot start or did not finish. The page words each code in the user's language. */
export type CauseCode =
  | 'no-source-checkout'
  | 'unsupported-checkout'
  | 'dirty-tree'
  | 'no-official-remote'
  | 'state-unusable'
  | 'already-running'
  | 'too-late'
  | 'remote-unreachable'
  | 'disk-full'
  | 'no-reflinks'
  | 'manual-merge'
  | 'no-credential'
  | 'agent-failed'
  | 'out-of-scope'
  | 'conflict-markers'
  | 'install-failed'
  | 'build-failed'
  | 'checkout-changed'
  | 'launch-failed'
  | 'interrupted'
  | 'cancelled'
  | 'unexpected';

export interface Cause {
  code: CauseCode;
  message: string;
}

export class UpdateError extends Error {
  readonly code: CauseCode;

  constructor(code: CauseCode, message: string) {
    super(message);
    this.code = code;
  }
}

export function causeOf(error: unknown): Cause {
  if (error instanceof UpdateError) return { code: error.code, message: error.message };
  const message = error instanceof Error ? error.message : String(error);
  return { code: isDiskFull(message) ? 'disk-full' : 'unexpected', message };
}

/** Node, Git and pnpm each have their own words for it. */
export function isDiskFull(output: string): boolean {
  return /ENOSPC|EDQUOT|No space left on device/.test(output);
}

export function hasCode(error: unknown, ...codes: string[]): boolean {
  return error instanceof Error && 'code' in error && codes.includes(String(error.code));
}

export function listSome(names: string[]): string {
  const shown = names.slice(0, 10).join(', ');
  return names.length > 10 ? `${shown} and ${names.length - 10} more` : shown;
}
