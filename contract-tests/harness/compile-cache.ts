import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { HostRuntime } from '../hosts/host-runtime.ts';
import { hostStatePath } from './host-setup.ts';

/** The files in the Node compile cache that every `dsh` process of one host shares. */
export function listCompileCache(runtime: HostRuntime): string[] {
  const cache = hostStatePath(runtime, 'compile-cache');
  if (!existsSync(cache)) return [];
  return readdirSync(cache).flatMap((folder) => readdirSync(join(cache, folder)).map((file) => join(folder, file)));
}

/** Node keys the cache by path, and a plugin's path is new in each run. Without this the cache would only grow. */
export function pruneCompileCache(runtime: HostRuntime, hostFiles: string[]): void {
  const keep = new Set(hostFiles);
  const cache = hostStatePath(runtime, 'compile-cache');
  for (const file of listCompileCache(runtime)) {
    if (!keep.has(file)) rmSync(join(cache, file), { force: true });
  }
}
