import { mkdirSync } from 'node:fs';
import { join } from 'node:path';

const SQLITE_BUSY = 5;

export interface Lock {
  release(): void;
}

/**
 * Takes a lock that the operating system releases when its holder dies, so it is never stale and names no process
 * id. An exclusive SQLite transaction is the only such file lock that Node ships. Waiting blocks the thread.
 */
export function tryLock(stateDir: string, name: 'start' | 'supervisor' | 'worker', waitMs = 0): Lock | undefined {
  // Loaded on first use, because Node 22 prints a warning about it.
  const { DatabaseSync } = process.getBuiltinModule('node:sqlite');
  mkdirSync(stateDir, { recursive: true, mode: 0o700 });
  const database = new DatabaseSync(join(stateDir, `${name}.lock`));
  try {
    database.exec(`PRAGMA busy_timeout = ${waitMs}; PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE`);
    return { release: () => database.close() };
  } catch (error) {
    database.close();
    if (error instanceof Error && 'errcode' in error && error.errcode === SQLITE_BUSY) return undefined;
    throw error;
  }
}
