// Moves the user's branch and index to match a swap. Nothing here writes a file of the working tree.
import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { git, tryGit } from '../git/git.ts';
import { UpdateError } from '../state/cause.ts';
import { remove } from '../state/durable.ts';
import { builtCommit, type Journal } from '../state/journal.ts';

const INDEX_ATTEMPTS = 30;

/** An editor that has noticed the files change may hold the index for a moment. */
async function switchIndex(checkout: string, ...args: string[]): Promise<void> {
  for (let attempt = 1; ; attempt++) {
    const { ok, stderr } = await tryGit(checkout, ['read-tree', '-i', ...args]);
    if (ok) return;
    if (attempt === INDEX_ATTEMPTS || !stderr.includes('index.lock'))
      throw new Error(`git read-tree failed: ${stderr}`);
    await sleep(100);
  }
}

/** Fails if the branch has moved, because Git compares it with `local` under its own lock. */
export async function advanceBranch(journal: Journal): Promise<void> {
  const { checkout, branchRef, commits } = journal;
  const built = builtCommit(journal);
  try {
    await git(checkout, 'update-ref', '-m', 'adaptive update', branchRef, built, commits.local);
  } catch (error) {
    const alreadyDone = (await git(checkout, 'rev-parse', branchRef)) === built;
    if (!alreadyDone) throw new UpdateError('checkout-changed', (error as Error).message);
  }
  await switchIndex(checkout, '-m', commits.local, built);
}

/** Commits made on top of the new release stay reachable from `keepAs`. Returns whether there were any. */
export async function rewindBranch(journal: Journal, keepAs: string): Promise<boolean> {
  const { checkout, branchRef, commits } = journal;
  const built = builtCommit(journal);
  const tip = await git(checkout, 'rev-parse', branchRef);
  if ((await git(checkout, 'merge-base', built, tip)) === built) {
    if (tip !== built) await git(checkout, 'update-ref', `refs/heads/${keepAs}`, tip);
    // The index goes first: once the branch is back, a second run finds nothing to do.
    // It never moved if it is locked, and that lock must not keep the branch from going back.
    const index = await tryGit(checkout, ['diff-index', '--cached', '--quiet', commits.local, '--']);
    if (!index.ok) await switchIndex(checkout, '--reset', commits.local);
    await git(checkout, 'update-ref', '-m', 'adaptive update: roll back', branchRef, commits.local, tip);
  }
  return (await git(checkout, 'branch', '--list', keepAs)) !== '';
}

/** A cut in the two functions above can leave Git's lock files behind. Only those as young as the step are ours. */
export async function clearOwnLocks({ checkout, branchRef, stepStartedAt }: Journal): Promise<void> {
  const names = ['index', 'HEAD', branchRef].flatMap((name) => ['--git-path', `${name}.lock`]);
  const locks = (await git(checkout, 'rev-parse', ...names)).split('\n').map((path) => resolve(checkout, path));
  const isOurs = (lock: string): boolean => {
    const age = (statSync(lock, { throwIfNoEntry: false })?.mtimeMs ?? 0) - stepStartedAt;
    return age > -1000 && age < 60_000;
  };
  if (!locks.some(isOurs)) return;
  // Time enough for a Git command that is still alive to finish.
  await sleep(2000);
  await Promise.all(locks.filter(isOurs).map(remove));
}
