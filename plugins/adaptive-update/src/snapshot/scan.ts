// Finds what changed in DSH Home since the last look. The look after DSH has stopped is downtime, so it makes one
// system call for a file and none for an attachment.
import { lstatSync, readdirSync, type Stats, statSync } from 'node:fs';
import { relative, sep } from 'node:path';
import { hasCode } from '../state/cause.ts';

export interface Entry {
  kind: 'file' | 'link' | 'folder';
  inode: number;
  size: number;
  modifiedMs: number;
  /** NaN, and so equal to nothing, if the entry is too fresh to be trusted. */
  changedMs: number;
  mode: number;
  children?: Map<string, Entry>;
}

export interface Changes {
  removed: string[];
  /** New or changed, parents first. Paths are relative to the home, with a leading slash. */
  written: [path: string, entry: Entry][];
}

/** A second write within one tick of the file system's clock leaves the times as they were. FAT's tick is 2 s. */
const CLOCK_TICK_MS = 2000;

/** A restored lock would block DSH's settings for good. Names elsewhere, such as `yarn.lock`, are the user's. */
const TRANSIENT = /^(\/(sessions|storages|attachments)\/.*|\/[^/]*)\.(lock|tmp)$/;

/** Content-addressed and written once. */
export function isImmutable(path: string): boolean {
  return path.startsWith('/attachments/v1/objects/');
}

/** Follows a link at the top of the home to a folder, as when `sessions` was moved to another disk. */
export function statEntry(home: string, path: string): Stats | undefined {
  const stats = lstatSync(home + path, { throwIfNoEntry: false });
  if (!stats?.isSymbolicLink() || path.lastIndexOf('/') > 0) return stats;
  const target = statSync(home + path, { throwIfNoEntry: false });
  return target?.isDirectory() ? target : stats;
}

/** Undefined for sockets, pipes and devices. */
export function kindOf(stats: Stats): Entry['kind'] | undefined {
  if (stats.isFile()) return 'file';
  if (stats.isDirectory()) return 'folder';
  return stats.isSymbolicLink() ? 'link' : undefined;
}

export function isUnchanged(entry: Entry, stats: Stats): boolean {
  return (
    entry.changedMs === stats.ctimeMs &&
    entry.modifiedMs === stats.mtimeMs &&
    entry.size === stats.size &&
    entry.inode === stats.ino
  );
}

function listFolder(path: string): string[] {
  try {
    return readdirSync(path);
  } catch (error) {
    if (hasCode(error, 'ENOENT')) return [];
    throw error;
  }
}

export interface Home {
  root: string;
  /** Folders in the home that are no data: the checkout, if it lives there, and the updater's work. */
  excluded: Set<string>;
}

export function homeWithout(root: string, folders: string[]): Home {
  return { root, excluded: new Set(folders.map((folder) => `/${relative(root, folder).replaceAll(sep, '/')}`)) };
}

export function scanHome(
  { root: home, excluded }: Home,
  previous: Entry | undefined,
): Changes & { root: Entry | undefined } {
  const changes: Changes = { removed: [], written: [] };
  const settledBefore = Date.now() - CLOCK_TICK_MS;
  const isData = (path: string): boolean => !TRANSIENT.test(path) && !excluded.has(path);

  function scan(path: string, before: Entry | undefined): Entry | undefined {
    const stats = statEntry(home, path);
    const kind = stats && kindOf(stats);
    if (before && before.kind !== kind) changes.removed.push(path);
    if (!stats || !kind) return undefined;
    const known = before?.kind === kind ? before : undefined;

    if (known && isUnchanged(known, stats)) {
      if (known.children) scanChildren(path, [...known.children.keys()], known.children, known.children);
      return known;
    }
    const changedMs = stats.ctimeMs < settledBefore ? stats.ctimeMs : Number.NaN;
    const entry: Entry = {
      kind,
      inode: stats.ino,
      size: stats.size,
      modifiedMs: stats.mtimeMs,
      changedMs,
      mode: stats.mode,
    };
    changes.written.push([path, entry]);
    if (kind === 'folder') {
      const names = new Set(listFolder(home + path).filter((name) => isData(`${path}/${name}`)));
      for (const name of known?.children?.keys() ?? []) {
        if (!names.has(name)) changes.removed.push(`${path}/${name}`);
      }
      entry.children = new Map();
      scanChildren(path, names, known?.children, entry.children);
    }
    return entry;
  }

  function scanChildren(
    folder: string,
    names: Iterable<string>,
    before: Entry['children'],
    into: Map<string, Entry>,
  ): void {
    for (const name of names) {
      const path = `${folder}/${name}`;
      const known = before?.get(name);
      const entry = known?.kind === 'file' && isImmutable(path) ? known : scan(path, known);
      if (entry) into.set(name, entry);
      else into.delete(name);
    }
  }

  return { root: scan('', previous), ...changes };
}
