import { readdir, readFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { remove } from '../state/durable.ts';
import { git, gitPaths, tryGit } from './git.ts';

/** Merges in a fresh worktree, and returns the files in conflict. */
export async function mergeInWorktree(
  checkout: string,
  folder: string,
  local: string,
  official: string,
): Promise<string[]> {
  await removeWorktree(checkout, folder);
  await git(checkout, 'worktree', 'add', '--quiet', '--detach', folder, local);
  const merge = await tryGit(folder, ['merge', '--no-commit', '--no-ff', '--no-verify-signatures', official]);
  const conflicts = await gitPaths(folder, 'diff-files', '--name-only', '--diff-filter=U');
  if (!merge.ok && conflicts.length === 0) throw new Error(`git merge failed: ${merge.stderr}`);
  return [...new Set(conflicts)];
}

export async function removeWorktree(checkout: string, folder: string): Promise<void> {
  await unregisterWorktree(checkout, folder);
  await remove(folder);
}

/**
 * Makes Git forget one worktree. `git worktree remove` refuses a half-made one, and `git worktree prune` would also
 * forget those of the user's that are on an unplugged disk.
 */
export async function unregisterWorktree(checkout: string, folder: string): Promise<void> {
  const registry = resolve(checkout, await git(checkout, 'rev-parse', '--git-common-dir'), 'worktrees');
  for (const name of await readdir(registry).catch(() => [])) {
    const gitFile = await readFile(join(registry, name, 'gitdir'), 'utf8').catch(() => '');
    if (resolve(registry, name, gitFile.trim()) === join(folder, '.git')) await remove(join(registry, name));
  }
}

/** The worktree's files as they are now, as a tree. */
export async function stageAll(folder: string): Promise<string> {
  await git(folder, 'add', '--all');
  return git(folder, 'write-tree');
}

/** Commits before the build, which may stamp its output with the commit id. */
export async function commitTree(folder: string, tree: string, parents: string[], message: string): Promise<string> {
  const commit = await git(folder, 'commit-tree', tree, ...parents.flatMap((parent) => ['-p', parent]), '-m', message);
  await git(folder, 'reset', '--quiet', commit);
  return commit;
}

/** Undoes what an interrupted step left in a worktree of the updater's. Never used on the user's checkout. */
export async function resetWorktree(folder: string, tree: string): Promise<void> {
  await git(folder, 'read-tree', '--reset', '-u', tree);
  await git(folder, 'clean', '--force', '-d', '--quiet');
}
