import { lstatSync, readdirSync } from 'node:fs';
import { join, posix } from 'node:path';
import { changedPaths, gitPaths, untrackedPaths } from '../git/git.ts';
import { exists } from '../state/durable.ts';
import { HELD_SUFFIX } from './entry-guard.ts';

/** One file or folder that the switch replaces whole. */
export interface Move {
  path: string;
  /** False if the new release has nothing at this path. */
  arrives: boolean;
  /** Build output or dependencies, as opposed to a tracked file. */
  built: boolean;
  /** What the checkout has there may be in no commit: an ignored file, or an edit that Git was told to overlook. */
  unsaved?: boolean;
}

/** Folders that hold nothing but output. Any other ignored folder, like `tmp`, may hold the user's files too. */
function isOutputFolder(checkout: string, path: string): boolean {
  const name = posix.basename(path);
  const isInPackage = exists(join(checkout, posix.dirname(path), 'package.json'));
  return name === 'node_modules' || (isInPackage && ['lib', 'dist'].includes(name));
}

function isFolder(path: string): boolean {
  return exists(path) && lstatSync(path).isDirectory();
}

/** Splits a folder that the build shares with the user into the parts that the build made. */
function builtParts(checkout: string, candidate: string, path: string): string[] {
  const isShared = isFolder(join(checkout, path)) && isFolder(join(candidate, path));
  if (!isShared || isOutputFolder(checkout, path)) return [path];
  return readdirSync(join(candidate, path)).flatMap((name) => builtParts(checkout, candidate, `${path}/${name}`));
}

/** The files whose edits `git status` reports: all that are tracked, but for skip-worktree and assume-unchanged. */
async function watchedFiles(checkout: string): Promise<Set<string>> {
  const rows = await gitPaths(checkout, 'ls-files', '-v');
  return new Set(rows.filter((row) => row.startsWith('H ')).map((row) => row.slice('H '.length)));
}

/** The path itself and every folder above it. */
export function lineage(path: string): string[] {
  return path === '.' ? [] : [path, ...lineage(posix.dirname(path))];
}

export interface Releases {
  checkout: string;
  candidate: string;
  local: string;
  built: string;
  entry: string;
}

/** The renames that turn the checkout into the built candidate. No path lies inside another. */
export async function planSwitch({ checkout, candidate, local, built, entry }: Releases): Promise<Move[]> {
  const tracked = await changedPaths(checkout, local, built);
  const stale = (await untrackedPaths(checkout)).filter((path) => isOutputFolder(checkout, path));
  const fresh = (await untrackedPaths(candidate)).flatMap((path) => builtParts(checkout, candidate, path));
  const output = new Set([...fresh, ...stale]);
  const watched = await watchedFiles(checkout);
  const paths = new Set([...tracked, ...output]);
  const moves = [...paths]
    .filter((path) => !lineage(posix.dirname(path)).some((folder) => paths.has(folder)))
    .map((path) => ({
      path,
      arrives: exists(join(candidate, path)),
      built: output.has(path),
      unsaved: !output.has(path) && !watched.has(path),
    }));
  // The real script travels with its stand-in.
  const entryMove = moves.find((move) => move.path === entry);
  return entryMove ? [...moves, { ...entryMove, path: entry + HELD_SUFFIX }] : moves;
}
