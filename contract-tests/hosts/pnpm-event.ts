/** The fields the kit reads from a line of pnpm's `ndjson` reporter. */
export interface PnpmEvent {
  name?: string;
  level?: string;
  message?: string;
  status?: string;
  added?: number;
  /** Why a request is retried. */
  error?: { code?: string };
  /** Why the install failed. */
  err?: { code?: string; message?: string };
  /** The dependency that could not be resolved. */
  package?: { name?: string; bareSpecifier?: string };
}

export function parsePnpmEvent(line: string): PnpmEvent {
  try {
    return JSON.parse(line) as PnpmEvent;
  } catch {
    // What pnpm prints before its reporter starts, such as a fault in its settings, is plain text.
    return { level: /ERR/.test(line) ? 'error' : 'info', message: line };
  }
}
