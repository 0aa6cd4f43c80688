// The layout of the host cache, and reading it. Every run comes through here, so it imports nothing slow.
import { existsSync, mkdirSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { basename, join, relative, resolve } from 'node:path';
import { errorMessage } from '../../sdk/contracts/error-message.ts';
import { KitError } from '../../sdk/contracts/kit-error.ts';
import { cachePath } from '../../sdk/tooling/kit-paths.ts';
import { leaseHost } from './host-lease.ts';
import type { HostRuntime } from './host-runtime.ts';
import type { HostIdentity } from './identify-host.ts';
import { cliPackage } from './part-names.ts';

/** Marks a folder as a host that the kit installed. Its paths are relative, so that a cache can be moved. */
export interface HostRecord extends HostIdentity {
  format: 1;
}

const recordName = 'dsh-kit-host.json';

/** Hosts hold native code, and one cache may be shared with a container of another platform. */
export function hostsDir(): string {
  return cachePath('hosts', `${process.platform}-${process.arch}`);
}

export function hostDir(version: string): string {
  return join(hostsDir(), version);
}

export function cacheError(cause: unknown): KitError {
  return new KitError(
    'environment',
    `The kit cannot write to its cache: ${errorMessage(cause)}`,
    'Set DSH_KIT_CACHE to a folder that you can write to.',
    { cause },
  );
}

export function ensureCacheDir(dir: string): string {
  try {
    mkdirSync(dir, { recursive: true });
    return dir;
  } catch (cause) {
    throw cacheError(cause);
  }
}

export function writeHostRecord(dir: string, identity: HostIdentity): void {
  const portable = (path: string): string => relative(dir, path).replaceAll('\\', '/');
  const paths = { packageDir: portable(identity.packageDir), cli: portable(identity.cli) };
  const record: HostRecord = { format: 1, ...identity, ...paths };
  writeFileSync(join(dir, recordName), `${JSON.stringify(record, undefined, 2)}\n`);
}

/** Undefined for anything but a host that the kit installed under this name. */
export function readHostRecord(dir: string): HostRecord | undefined {
  try {
    const record = JSON.parse(readFileSync(join(dir, recordName), 'utf8')) as HostRecord;
    return record.format === 1 && record.version === basename(dir) ? record : undefined;
  } catch {
    return undefined;
  }
}

/** The version of the cached host whose CLI package is at the real path `packageDir`. */
export function cachedVersionHolding(packageDir: string): string | undefined {
  const version = readHostRecord(resolve(packageDir, '../../..'))?.version;
  if (!version) return undefined;
  const cached = join(hostDir(version), 'node_modules', cliPackage);
  return existsSync(cached) && realpathSync.native(cached) === packageDir ? version : undefined;
}

/** Opens a cached host and marks it as in use until this process ends. Undefined if it must be installed. */
export function openCachedHost(version: string): HostRuntime | undefined {
  const record = readHostRecord(hostDir(version));
  if (!record || !existsSync(join(hostDir(version), record.cli))) return undefined;
  try {
    const dir = realpathSync.native(hostDir(version));
    leaseHost(dir);
    return {
      version,
      fingerprint: record.fingerprint,
      packageDir: join(dir, record.packageDir),
      cli: join(dir, record.cli),
      parts: record.parts,
      stateDir: ensureCacheDir(join(dir, 'state')),
    };
  } catch (cause) {
    // A prune took the folder after its record was read.
    if ((cause as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
    throw cause instanceof KitError ? cause : cacheError(cause);
  }
}
