import { join, posix } from 'node:path';
import { changedPaths, untrackedPaths } from '../git/git.ts';
import { exists } from '../state/durable.ts';
import { HELD_SUFFIX } from './entry-guard.ts';

/** One file or folder that the switch replaces whole. */
export interface Move {
  path: string;
  /** False if the new release has nothing at this path. */
  arrives: boolean;
  /** Build output or dependencies, as opposed to a tracked file. */
  built: boolean;
}

/** Output of the old build with no counterpart in the new one. Other untracked paths, like `.env`, are the user's. */
const STALE_OUTPUT = new Set(['node_modules', 'lib', 'dist']);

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
  const stale = (await untrackedPaths(checkout)).filter((path) => STALE_OUTPUT.has(posix.basename(path)));
  const output = new Set([...(await untrackedPaths(candidate)), ...stale]);
  const paths = new Set([...tracked, ...output]);
  const moves = [...paths]
    .filter((path) => !lineage(posix.dirname(path)).some((folder) => paths.has(folder)))
    .map((path) => ({ path, arrives: exists(join(candidate, path)), built: output.has(path) }));
  // The real script travels with its stand-in.
  const entryMove = moves.find((move) => move.path === entry);
  return entryMove ? [...moves, { ...entryMove, path: entry + HELD_SUFFIX }] : moves;
}
