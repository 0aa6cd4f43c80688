import { appendFileSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { fileURLToPath } from 'node:url';
import { logEntry } from './log-entry.ts';
import { logLocation } from './log-location.ts';

const MAX_FILE_BYTES = 256 * 1024;

type Scalar = string | number | boolean | null | undefined;

/**
 * A plugin's diagnostic log.
 *
 * @example
 * diagnostics.record('regenerate', { sessionId, seq: 41, ok: false, error });
 */
export interface Diagnostics {
  /** The log file, or `undefined` when logging is off. */
  readonly path: string | undefined;
  /** Appends one entry and never throws. Free text is logged as its length, and an error as its name and code. */
  record(event: string, fields?: Readonly<Record<string, Scalar | readonly Scalar[] | Error>>): void;
}

/**
 * Opens a best-effort JSONL log at `$DSH_HOME/logs/<name>/breadcrumbs.jsonl`. It holds nothing open, so there is
 * nothing to dispose.
 *
 * @param options.name The folder under `logs/`.
 * @param options.env An environment variable with which users name another file, or turn logging off by leaving it empty.
 * @example
 * const diagnostics = createDiagnostics({ name: 'dsh-notes', env: 'DSH_NOTES_BREADCRUMB' });
 * diagnostics.record('loaded', { notes: 3 });
 */
export function createDiagnostics({ name, env }: { name: string; env?: string }): Diagnostics {
  const override = env === undefined ? undefined : process.env[env];
  // The SDK is bundled into the plugin, so this module's file lies in the installed package.
  const path = bestEffort(() => logLocation(name, override, fileURLToPath(import.meta.url)));
  return {
    path,
    record(event, fields = {}) {
      if (path !== undefined) bestEffort(() => appendBounded(path, logEntry(event, fields)));
    },
  };
}

/** Synchronous, so that the last entry before a crash is on disk and nothing is pending at unload. */
function appendBounded(path: string, line: string): void {
  const file = statSync(path, { throwIfNoEntry: false });
  if (file === undefined) {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  } else if (!file.isFile()) {
    // Writing to a pipe with no reader would freeze the host.
    return;
  } else if (file.size + Buffer.byteLength(line) > MAX_FILE_BYTES) {
    const newest = readFileSync(path).subarray(-MAX_FILE_BYTES / 2);
    writeFileSync(path, newest.subarray(newest.indexOf('\n') + 1));
  }
  appendFileSync(path, line, { mode: 0o600 });
}

function bestEffort<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
