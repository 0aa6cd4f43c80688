// Judges the agent by what it left on disk, whatever its tools allowed.
import { lstatSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { changedPaths, tryGit, untrackedPaths } from '../git/git.ts';
import { stageAll } from '../git/worktree.ts';
import { listSome, UpdateError } from '../state/cause.ts';

const MARKER = /^(<{7}|\|{7}|={7}|>{7})( .*)?$/gm;

export interface Before {
  tree: string;
  /** Ignored files show in no diff, but would end up in the release. */
  untracked: string[];
}

export interface Work {
  tree: string;
  changed: string[];
}

export async function collectWork(worktree: string, before: Before): Promise<Work> {
  const edited = await changedPaths(worktree, before.tree, await stageAll(worktree));
  for (const path of edited.map((file) => join(worktree, file))) {
    // The agent has no tool that deletes, so it is told to empty a file instead.
    if (statSync(path, { throwIfNoEntry: false })?.size === 0) rmSync(path);
  }
  const known = new Set(before.untracked);
  const added = (await untrackedPaths(worktree)).filter((path) => !known.has(path));
  return { tree: await stageAll(worktree), changed: [...edited, ...added] };
}

export function assertInScope({ changed }: Work, scope: string[]): void {
  const allowed = new Set(scope);
  const outside = changed.filter((file) => !allowed.has(file));
  if (outside.length > 0) {
    throw new UpdateError('out-of-scope', `The agent changed files outside its scope: ${listSome(outside)}.`);
  }
}

/** Git marks no conflict in these and the agent cannot edit them, so upstream's side would be dropped unseen. */
export function assertResolvable(worktree: string, conflicts: string[]): void {
  const opaque = conflicts.filter((file) => {
    const path = join(worktree, file);
    const stats = lstatSync(path, { throwIfNoEntry: false });
    return stats?.isSymbolicLink() || (stats?.isFile() && readFileSync(path).includes(0));
  });
  if (opaque.length > 0) {
    throw new UpdateError('manual-merge', `Binary files or links are in conflict: ${listSome(opaque)}. Merge by hand.`);
  }
}

/** A line that either parent already has, such as a heading's underline, is no conflict marker. */
async function hasNewMarker(worktree: string, file: string, parents: string[]): Promise<boolean> {
  const path = join(worktree, file);
  if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return false;
  const markers = readFileSync(path, 'utf8').match(MARKER);
  if (!markers) return false;
  const versions = await Promise.all(
    parents.map((parent) => tryGit(worktree, ['cat-file', 'blob', `${parent}:${file}`])),
  );
  const known = new Set(versions.flatMap(({ stdout }) => stdout.match(MARKER) ?? []));
  return markers.some((marker) => !known.has(marker));
}

export async function assertNoMarkers(worktree: string, files: string[], parents: string[]): Promise<void> {
  const marked: string[] = [];
  for (const file of new Set(files)) {
    if (await hasNewMarker(worktree, file, parents)) marked.push(file);
  }
  if (marked.length > 0) throw new UpdateError('conflict-markers', `Conflict markers remain in ${listSome(marked)}.`);
}
