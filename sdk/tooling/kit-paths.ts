import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';

// A self-reference resolves from source and from any chunk of dist alike.
const manifestPath = createRequire(import.meta.url).resolve('dsh-plugin-kit/package.json');

/** A path inside the installed kit, such as `kitPath('fixtures', version)`. */
export function kitPath(...segments: string[]): string {
  return join(dirname(manifestPath), ...segments);
}

export function kitVersion(): string {
  return (JSON.parse(readFileSync(manifestPath, 'utf8')) as { version: string }).version;
}

/** A path inside the kit's cache, which `DSH_KIT_CACHE` moves. */
export function cachePath(...segments: string[]): string {
  const { DSH_KIT_CACHE, XDG_CACHE_HOME, LOCALAPPDATA } = process.env;
  const userCache = XDG_CACHE_HOME || LOCALAPPDATA || join(homedir(), '.cache');
  return resolve(DSH_KIT_CACHE || join(userCache, 'dsh-plugin-kit'), ...segments);
}
