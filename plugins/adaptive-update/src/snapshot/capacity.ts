// What is checked before anything stops.
import { constants, statfsSync, statSync } from 'node:fs';
import { copyFile, mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { UpdateError } from '../state/cause.ts';
import { remove } from '../state/durable.ts';
import type { Settings } from '../state/settings.ts';
import { type Home, isImmutable, scanHome } from './scan.ts';

const MB = 2 ** 20;
const BLOCK = 4096;

/** Room for the second pass, for the new release's first writes and for a restore. */
export const MARGIN_BYTES = 64 * MB;

export function assertFreeSpace(folder: string, bytes: number, purpose: string): void {
  const { bavail, bsize } = statfsSync(folder);
  if (bavail * bsize >= bytes) return;
  const [needed, free] = [Math.ceil(bytes / MB), Math.floor((bavail * bsize) / MB)];
  throw new UpdateError('disk-full', `${purpose} needs ${needed} MB in ${folder}, and ${free} MB is free. Make room.`);
}

async function canReflink(file: string, folder: string): Promise<boolean> {
  const probe = join(folder, 'reflink-probe');
  try {
    await copyFile(file, probe, constants.COPYFILE_FICLONE_FORCE);
    return true;
  } catch {
    return false;
  } finally {
    await remove(probe);
  }
}

/** Throws unless a snapshot of `home` can be made in `folder`. */
export async function assertCanSnapshot(home: Home, folder: string, mode: Settings['snapshot']): Promise<void> {
  await mkdir(folder, { recursive: true, mode: 0o700 });
  const { written } = scanHome(home, undefined);
  const files = written.filter(([, entry]) => entry.kind === 'file');
  const [sample] = files.find(([, entry]) => entry.size > 0) ?? [];
  const reflinks = sample === undefined || (await canReflink(home.root + sample, folder));
  if (!reflinks && mode === 'reflink-only') {
    const problem = `Files in ${home.root} cannot be cloned to ${folder}, and "snapshot" is "reflink-only".`;
    throw new UpdateError('no-reflinks', `${problem} Set it to "auto" to copy them.`);
  }

  const hardLinks = statSync(home.root).dev === statSync(folder).dev;
  const copied = reflinks ? [] : files.filter(([path]) => !(hardLinks && isImmutable(path)));
  const bytes = copied.reduce((sum, [, entry]) => sum + entry.size, written.length * BLOCK);
  assertFreeSpace(folder, bytes + MARGIN_BYTES, 'The snapshot of DSH Home');
}
