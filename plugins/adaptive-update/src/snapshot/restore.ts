import { createHash } from 'node:crypto';
import { createReadStream, lstatSync, readdirSync, readlinkSync, type Stats } from 'node:fs';
import { link, mkdir } from 'node:fs/promises';
import { dirname } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { hasCode } from '../state/cause.ts';
import { displace } from '../state/displace.ts';
import { move, remove, sync } from '../state/durable.ts';
import { copyEntry } from './copy.ts';
import { type Entry, isUnchanged, kindOf, statEntry } from './scan.ts';
import type { Snapshot } from './snapshot.ts';

async function digest(path: string): Promise<string> {
  const hash = createHash('sha256');
  await pipeline(createReadStream(path), hash);
  return hash.digest('hex');
}

async function isSame(live: string, liveStats: Stats, saved: string, savedStats: Stats): Promise<boolean> {
  if (liveStats.isSymbolicLink()) return readlinkSync(live) === readlinkSync(saved);
  if (liveStats.size !== savedStats.size || liveStats.mode !== savedStats.mode) return false;
  if (liveStats.ino === savedStats.ino && liveStats.dev === savedStats.dev) return true;
  return (await digest(live)) === (await digest(saved));
}

/**
 * Makes the home equal to its snapshot, one entry at a time, so there is always a home and the snapshot is not used
 * up. Whatever differs is moved to `displacedDir`, not deleted.
 */
export async function restoreHome(snapshot: Snapshot, displacedDir: string): Promise<void> {
  const { copy, index } = snapshot;
  const { root: home, excluded } = snapshot.home;

  async function restore(path: string, known: Entry | undefined): Promise<void> {
    if (excluded.has(path)) return;
    const [live, saved] = [home + path, copy + path];
    const liveStats = statEntry(home, path);
    const savedStats = lstatSync(saved, { throwIfNoEntry: false });
    const kind = savedStats && kindOf(savedStats);

    if (liveStats) {
      if (!kindOf(liveStats)) return;
      if (savedStats && kind === kindOf(liveStats)) {
        if (kind === 'folder') return restoreFolder(path, known);
        if (known && isUnchanged(known, liveStats)) return;
        if (await isSame(live, liveStats, saved, savedStats)) return;
      }
      await displace(live, displacedDir + path);
    }

    if (kind === 'folder') {
      await mkdir(live, { mode: savedStats?.mode });
      await restoreFolder(path, undefined);
    } else if (savedStats && kind) {
      const temporary = `${live}.restoring.tmp`;
      await remove(temporary);
      try {
        await copyEntry(saved, temporary, { kind, modifiedMs: savedStats.mtimeMs });
      } catch (error) {
        if (!hasCode(error, 'ENOSPC', 'EDQUOT')) throw error;
        // A link needs no room. Later writes then reach the snapshot too, which is better than half a home.
        await remove(temporary);
        await link(saved, temporary);
      }
      move(temporary, live);
    }
    await sync(dirname(live));
  }

  async function restoreFolder(path: string, known: Entry | undefined): Promise<void> {
    for (const name of new Set([...readdirSync(copy + path), ...readdirSync(home + path)])) {
      await restore(`${path}/${name}`, known?.children?.get(name));
    }
  }

  // Without this, a missing snapshot would read as an empty home.
  lstatSync(copy);
  await restore('', index);
}
