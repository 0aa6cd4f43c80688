import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { unregisterWorktree } from '../git/worktree.ts';
import { releaseEntry } from '../release/entry-guard.ts';
import { rescueEdits } from '../release/swap.ts';
import { exists, move, remove } from '../state/durable.ts';
import { swapOf } from './live-release.ts';
import type { Update } from './update.ts';

async function keepOnly(folder: string, kept: string): Promise<void> {
  for (const name of await readdir(folder).catch(() => [])) {
    if (name !== kept) await remove(join(folder, name));
  }
}

/** Leaves one snapshot and one earlier release at most, and whatever was displaced. */
export async function cleanup(update: Update): Promise<void> {
  const { journal, paths, work } = update;
  if (journal.sealedAt !== undefined && exists(work.plan)) {
    for (const root of [work.incoming, work.outgoing]) releaseEntry(join(root, journal.entry));
    await rescueEdits(swapOf(update), journal.sealedAt);
  }
  if (exists(update.displacedDir)) update.keep(update.displacedDir);

  if (journal.outcome === 'updated') {
    if (exists(work.outgoing)) {
      await remove(work.previous);
      move(work.outgoing, work.previous);
    }
    await keepOnly(work.builds, journal.id);
  } else {
    // Once sealed this is a link to the checkout, which `remove` does not follow.
    await remove(work.candidate);
  }
  await remove(work.scratch);
  for (const worktree of [work.review, work.candidate]) await unregisterWorktree(journal.checkout, worktree);

  if (journal.tried) await keepOnly(paths.snapshots, journal.id);
  else await update.snapshot.discard();
  await remove(paths.reserve);
}
