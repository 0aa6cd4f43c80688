import { join } from 'node:path';
import { guardEntry, releaseEntry } from '../release/entry-guard.ts';
import type { Move } from '../release/plan.ts';
import type { Swap } from '../release/swap.ts';
import { sync } from '../state/durable.ts';
import { recorded } from '../state/journal.ts';
import { programPath } from '../state/paths.ts';
import { readStored } from '../state/stored.ts';
import type { Update } from './update.ts';

export function swapOf({ journal, work, displacedDir }: Update): Swap {
  const { moves } = recorded(readStored<{ moves: Move[] }>(work.plan));
  const { incoming, outgoing } = work;
  return { moves, checkout: journal.checkout, incoming, outgoing, displaced: join(displacedDir, 'checkout') };
}

/** From here on, starting DSH runs the recovery. */
export function guardCheckout({ journal, stateDir }: Update): void {
  guardEntry(join(journal.checkout, journal.entry), programPath(stateDir, 'recover'));
}

export async function releaseCheckout({ journal }: Update): Promise<void> {
  const entry = join(journal.checkout, journal.entry);
  releaseEntry(entry);
  await sync(join(entry, '..'));
}
