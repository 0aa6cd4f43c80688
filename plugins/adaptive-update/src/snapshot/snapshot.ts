import { readFileSync } from 'node:fs';
import { chmod, link, mkdir, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import { hasCode } from '../state/cause.ts';
import { exists, inParallel, remove, sync, writeDurably } from '../state/durable.ts';
import { copyEntry } from './copy.ts';
import { type Entry, type Home, isImmutable, scanHome } from './scan.ts';

/** A copy of DSH Home, made while DSH runs and brought up to date once it has stopped. */
export class Snapshot {
  readonly home: Home;
  /** A plain folder that can stand in for the home. */
  readonly copy: string;
  readonly #indexFile: string;
  #index: Entry | undefined;

  constructor(home: Home, folder: string) {
    this.home = home;
    this.copy = join(folder, 'home');
    this.#indexFile = join(folder, 'index');
  }

  /** How each entry of the home looked just before it was copied. */
  get index(): Entry | undefined {
    if (!this.#index && exists(this.#indexFile)) this.#index = deserialize(readFileSync(this.#indexFile)) as Entry;
    return this.#index;
  }

  async discard(): Promise<void> {
    this.#index = undefined;
    await remove(dirname(this.copy));
  }

  /** For a worker that takes over between two passes. */
  saveIndex(): void {
    writeDurably(this.#indexFile, serialize(this.#index));
  }

  /** Copies what changed since the last pass, and applies deletions. */
  async catchUp(signal?: AbortSignal): Promise<void> {
    const { root, removed, written } = scanHome(this.home, this.index);
    this.#index = root;
    await inParallel(removed, (path) => remove(this.copy + path));
    const folders = written.filter(([, entry]) => entry.kind === 'folder');
    for (const [path, { mode }] of folders) {
      await mkdir(this.copy + path, { recursive: true });
      await chmod(this.copy + path, mode | 0o700);
    }
    const files = written.filter(([, entry]) => entry.kind !== 'folder');
    await inParallel(files, ([path, entry]) => {
      signal?.throwIfAborted();
      return this.#copy(path, entry);
    });
    const touched = [...removed, ...written.map(([path]) => path)].map((path) => dirname(this.copy + path));
    await inParallel(new Set(touched), sync);
  }

  async #copy(path: string, entry: Entry): Promise<void> {
    const [from, to] = [this.home.root + path, this.copy + path];
    await rm(to, { force: true });
    if (entry.kind === 'file' && isImmutable(path) && (await tryHardLink(from, to))) return;
    try {
      await copyEntry(from, to, entry);
    } catch (error) {
      // A running DSH deleted it after the scan. The next pass sees that.
      if (!hasCode(error, 'ENOENT') || exists(from)) throw error;
    }
  }
}

/** False where the two paths are on different file systems, or on one without hard links. */
function tryHardLink(from: string, to: string): Promise<boolean> {
  return link(from, to).then(
    () => true,
    () => false,
  );
}
