import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** A temporary folder that is removed on dispose, or at the latest when the process exits. */
export interface Scratch extends Disposable {
  readonly path: string;
}

const live = new Set<string>();

function remove(path: string): void {
  rmSync(path, { recursive: true, force: true, maxRetries: 5 });
  live.delete(path);
  if (live.size === 0) process.off('exit', removeAll);
}

function removeAll(): void {
  for (const path of live) remove(path);
}

export function createScratch(label: string): Scratch {
  // Real path, because Node reports modules by theirs and macOS links its temporary folder.
  const path = realpathSync(mkdtempSync(join(tmpdir(), `dsh-kit-${label}-`)));
  if (live.size === 0) process.on('exit', removeAll);
  live.add(path);
  return { path, [Symbol.dispose]: () => remove(path) };
}
