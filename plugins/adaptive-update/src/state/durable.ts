// File operations that survive a power cut.
import { closeSync, fsyncSync, lstatSync, mkdirSync, openSync, renameSync, writeFileSync } from 'node:fs';
import { open, readdir, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { hasCode } from './cause.ts';

const WINDOWS = process.platform === 'win32';

/** Unlike `existsSync`, true for a dangling link. */
export function exists(path: string): boolean {
  try {
    return lstatSync(path, { throwIfNoEntry: false }) !== undefined;
  } catch (error) {
    if (hasCode(error, 'ENOTDIR')) return false;
    throw error;
  }
}

export function move(from: string, to: string): void {
  mkdirSync(dirname(to), { recursive: true });
  const deadline = Date.now() + 5000;
  for (;;) {
    try {
      return renameSync(from, to);
    } catch (error) {
      // Windows refuses while a reader or a virus scanner has the file open.
      if (!WINDOWS || !hasCode(error, 'EPERM', 'EBUSY', 'EACCES') || Date.now() > deadline) throw error;
    }
  }
}

export function remove(path: string): Promise<void> {
  return rm(path, { recursive: true, force: true, maxRetries: 5 });
}

/**
 * Replaces a file in one step and syncs it with its folder. The `atomically` package does not sync the folder, and
 * importing it adds a SIGTERM handler that signals again, which DSH takes as an order to exit without flushing.
 */
export function writeDurably(path: string, data: string | Uint8Array, mode = 0o600): void {
  // One name for each file, so that the next write uses up what a cut left behind.
  const temporary = `${path}.tmp`;
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  writeFileSync(temporary, data, { mode, flush: true });
  move(temporary, path);
  if (WINDOWS) return;
  const folder = openSync(dirname(path), 'r');
  try {
    fsyncSync(folder);
  } finally {
    closeSync(folder);
  }
}

/** Runs file jobs side by side, so that the file system commits many syncs at once. */
export async function inParallel<Item>(items: Iterable<Item>, job: (item: Item) => Promise<void>): Promise<void> {
  const queue = [...items].values();
  const lane = async (): Promise<void> => {
    for (const item of queue) await job(item);
  };
  const lanes = await Promise.allSettled(Array.from({ length: 16 }, lane));
  const failed = lanes.find((result) => result.status === 'rejected');
  if (failed) throw failed.reason;
}

/** Syncs a file or a folder, if it is still there. */
export async function sync(path: string): Promise<void> {
  try {
    const handle = await open(path, WINDOWS ? 'r+' : 'r');
    await handle.sync().finally(() => handle.close());
  } catch (error) {
    // Windows can sync neither a folder nor a read-only file.
    if (!hasCode(error, 'ENOENT', 'ENOTDIR', ...(WINDOWS ? ['EPERM', 'EISDIR'] : []))) throw error;
  }
}

export async function syncTree(folder: string): Promise<void> {
  const entries = await readdir(folder, { withFileTypes: true });
  const files = entries.filter((entry) => entry.isFile());
  await inParallel(files, (file) => sync(join(folder, file.name)));
  for (const entry of entries) {
    if (entry.isDirectory()) await syncTree(join(folder, entry.name));
  }
  await sync(folder);
}
