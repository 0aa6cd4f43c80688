import { cp } from 'node:fs/promises';
import { dirname } from 'node:path';
import { hasCode } from './cause.ts';
import { exists, move, remove, sync, syncTree } from './durable.ts';

/** Moves something that may be the user's out of the way, over nothing, also to another file system. */
export async function displace(from: string, to: string): Promise<void> {
  let target = to;
  for (let copy = 2; exists(target); copy++) target = `${to}.${copy}`;
  try {
    move(from, target);
    await sync(dirname(target));
  } catch (error) {
    if (!hasCode(error, 'EXDEV')) throw error;
    await cp(from, target, { recursive: true, preserveTimestamps: true, verbatimSymlinks: true });
    await syncTree(dirname(target));
    await remove(from);
  }
}
