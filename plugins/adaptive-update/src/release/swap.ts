// Exchanges releases by renaming, so nothing is rebuilt in either direction. The checkout's own folder, its `.git`
// and the user's untracked files never move. Where each path is shows how far a run got, so both can be run again.
import { lstatSync, mkdirSync, rmdirSync } from 'node:fs';
import { join, posix } from 'node:path';
import { displace } from '../state/displace.ts';
import { exists, inParallel, move, sync } from '../state/durable.ts';
import { lineage, type Move } from './plan.ts';

export interface Swap {
  moves: Move[];
  checkout: string;
  /** The new release, until it goes live and again after a rollback. */
  incoming: string;
  /** What the new release replaced. */
  outgoing: string;
  displaced: string;
}

function placesOf({ checkout, incoming, outgoing }: Swap, path: string): Record<'live' | 'next' | 'old', string> {
  return { live: join(checkout, path), next: join(incoming, path), old: join(outgoing, path) };
}

export async function swapIn(swap: Swap): Promise<void> {
  for (const { path, arrives } of swap.moves) {
    const { live, next, old } = placesOf(swap, path);
    if (arrives && !exists(next)) continue;
    if (exists(live) && !exists(old)) move(live, old);
    if (arrives) move(next, live);
  }
  await settle(swap);
}

export async function swapBack(swap: Swap): Promise<void> {
  for (const { path, arrives } of swap.moves.toReversed()) {
    const { live, next, old } = placesOf(swap, path);
    if (arrives && !exists(next)) {
      if (exists(live)) move(live, next);
      // The user deleted it. Something must be there, or a second run would take the old file for the new one.
      else mkdirSync(next, { recursive: true });
    }
    if (!exists(old)) continue;
    if (exists(live)) await displace(live, join(swap.displaced, path));
    move(old, live);
  }
  await settle(swap);
}

/** Removes the folders that were emptied, as Git would, and syncs the rest. */
async function settle({ moves, checkout, incoming, outgoing }: Swap): Promise<void> {
  for (const { path } of moves.filter((moved) => !exists(join(checkout, moved.path)))) {
    try {
      for (const folder of lineage(posix.dirname(path))) rmdirSync(join(checkout, folder));
    } catch {
      // The first folder that is not empty ends the climb.
    }
  }
  const folders = new Set(['.', ...moves.flatMap(({ path }) => lineage(posix.dirname(path)))]);
  const everywhere = [...folders].flatMap((folder) => [checkout, incoming, outgoing].map((root) => join(root, folder)));
  await inParallel(everywhere, sync);
}

/** Saves the source files that a swap took out of the checkout, if unsaved or written after `sinceMs`. */
export async function rescueEdits(swap: Swap, sinceMs: number): Promise<void> {
  for (const { path, unsaved } of swap.moves.filter((moved) => !moved.built)) {
    const { next, old } = placesOf(swap, path);
    if (unsaved && exists(old)) await displace(old, join(swap.displaced, path));
    for (const file of [next, old].filter(exists)) {
      const stats = lstatSync(file);
      if (stats.isFile() && stats.mtimeMs > sinceMs) await displace(file, join(swap.displaced, path));
    }
  }
}
