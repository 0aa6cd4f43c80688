import { appendFileSync } from 'node:fs';
import { statePaths } from '../state/paths.ts';

export function appendLog(stateDir: string, text: string): void {
  try {
    appendFileSync(statePaths(stateDir).updateLog, text, { mode: 0o600 });
  } catch {
    // A full disk must not stop a rollback.
  }
}

export function log(stateDir: string, line: string): void {
  appendLog(stateDir, `[${new Date().toISOString()}] ${line}\n`);
}
