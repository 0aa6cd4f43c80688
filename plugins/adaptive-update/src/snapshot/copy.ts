import { constants } from 'node:fs';
import { copyFile, readlink, symlink, utimes } from 'node:fs/promises';
import { isAbsolute } from 'node:path';
import { sync } from '../state/durable.ts';
import type { Entry } from './scan.ts';

/** Copies a link as a link, and a file with its mode and time, as a reflink where the file system has them. */
export async function copyEntry(
  from: string,
  to: string,
  { kind, modifiedMs }: Pick<Entry, 'kind' | 'modifiedMs'>,
): Promise<void> {
  if (kind === 'link') {
    const target = await readlink(from);
    // DSH's own links are junctions on Windows, which need no privilege. Other systems ignore the type.
    return symlink(target, to, isAbsolute(target) ? 'junction' : undefined);
  }
  await copyFile(from, to, constants.COPYFILE_FICLONE);
  await utimes(to, modifiedMs / 1000, modifiedMs / 1000);
  await sync(to);
}
