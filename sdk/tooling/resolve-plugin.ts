import { existsSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { KitError } from '../contracts/kit-error.ts';
import type { Archive } from './package-contents.ts';
import type { PackedPlugin } from './packed-plugin.ts';
import { readTarball } from './read-tarball.ts';
import { createArchive, storeArchive } from './write-tarball.ts';

export interface ResolveOptions {
  /** Whether a folder's own `prepack` and `prepare` scripts may run. They do by default. */
  runScripts?: boolean;
}

// A name with an optional version, range or tag. Git and URL specs are left out: fetching those runs code.
const REGISTRY_SPEC = /^(@[a-z\d][\w.-]*\/)?[a-z\d][\w.-]*(@(?!\.)[\w.+^~<>=|* -]+)?$/;
const ARCHIVE_NAME = /\.(tgz|tar|gz|zip)$/i;

// The tarball is read once from a local disk, so compressing it would only cost time.
const NO_COMPRESSION = 0;

async function loadArchive(spec: string, runScripts: boolean): Promise<Archive> {
  const path = resolve(spec);
  if (existsSync(path)) {
    if (!statSync(path).isDirectory()) return readTarball(path);
    const { collectPlugin } = await import('./collect-plugin.ts');
    return createArchive(await collectPlugin(path, runScripts), NO_COMPRESSION);
  }
  if (REGISTRY_SPEC.test(spec) && !ARCHIVE_NAME.test(spec)) {
    return (await import('./manager-pack.ts')).fetchFromRegistry(spec);
  }
  const fix = 'Name a plugin folder, a .tgz file, or a published name[@version].';
  throw new KitError('usage', `${path} does not exist.`, fix);
}

/**
 * Turns a folder, a tarball or a registry spec into a tarball in `scratchDir`.
 * Faults are left in for the checks to name: a tarball keeps its bytes, and a folder its package.json.
 */
export async function resolvePlugin(
  spec: string,
  scratchDir: string,
  { runScripts = true }: ResolveOptions = {},
): Promise<PackedPlugin> {
  return storeArchive(await loadArchive(spec, runScripts), scratchDir, spec);
}
