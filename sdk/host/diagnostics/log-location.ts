import { existsSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';

/**
 * The file a plugin logs to, or nothing when logging is off. A place inside the package that holds `moduleFile`
 * is passed over: an upgrade replaces that folder, and pnpm shares its files between installs.
 */
export function logLocation(name: string, override: string | undefined, moduleFile: string): string | undefined {
  if (override?.trim() === '') return undefined;
  const homes = [process.env.DSH_HOME, process.env.DSH_PROFILE_DIR, '~/.dsh'].filter(isSet);
  const defaults = homes.map((home) => join(expandHome(home), 'logs', name, 'breadcrumbs.jsonl'));
  const candidates = override === undefined ? defaults : [expandHome(override), ...defaults];
  const installed = packageRoot(realLocation(moduleFile));
  return candidates.find((file) => installed === undefined || !isInside(installed, realLocation(file)));
}

/** The host, too, treats a blank value as unset. */
function isSet(value: string | undefined): value is string {
  return value !== undefined && value.trim() !== '';
}

function expandHome(path: string): string {
  return resolve(path.replace(/^~(?=$|[/\\])/, () => homedir()));
}

function packageRoot(path: string): string | undefined {
  const parent = dirname(path);
  if (parent === path) return undefined;
  return existsSync(join(parent, 'package.json')) ? parent : packageRoot(parent);
}

/** Follows links in the part of the path that exists. */
function realLocation(path: string): string {
  if (existsSync(path)) return realpathSync(path);
  const parent = dirname(path);
  return parent === path ? path : join(realLocation(parent), basename(path));
}

function isInside(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return !isAbsolute(way) && way.split(sep)[0] !== '..';
}
