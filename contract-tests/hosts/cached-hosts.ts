import { existsSync, readdirSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import compare from 'semver/functions/compare.js';
import { hostDir, hostsDir, readHostRecord } from './host-cache.ts';
import { isHostInUse } from './host-lease.ts';
import { tryLockVersion, versionOfWorkDir } from './version-lock.ts';

export interface CachedHost {
  version: string;
  fingerprint: string;
  path: string;
  inUse: boolean;
}

export interface PruneResult {
  removed: string[];
  /** Hosts that a running process uses or is installing. */
  inUse: string[];
}

function cacheEntries(): string[] {
  if (!existsSync(hostsDir())) return [];
  // A link is the user's doing, wherever it leads.
  const folders = readdirSync(hostsDir(), { withFileTypes: true }).filter((entry) => entry.isDirectory());
  return folders.map((folder) => folder.name);
}

/** The hosts that the kit installed, oldest version first. */
export function listCachedHosts(): CachedHost[] {
  const hosts = cacheEntries().flatMap((version) => {
    const path = hostDir(version);
    const record = readHostRecord(path);
    return record ? [{ version, fingerprint: record.fingerprint, path, inUse: isHostInUse(path) }] : [];
  });
  return hosts.toSorted((left, right) => compare(left.version, right.version));
}

async function removeUnlessInUse(version: string): Promise<boolean> {
  const lock = await tryLockVersion(version);
  if (!lock) return false;
  try {
    // Another prune came first.
    if (!readHostRecord(hostDir(version))) return true;
    if (isHostInUse(hostDir(version))) return false;
    const doomed = join(lock.workDir, 'pruned');
    renameSync(hostDir(version), doomed);
    // Opening a host takes no lock, so a run may have begun between the look and the rename.
    if (!isHostInUse(doomed)) return true;
    renameSync(doomed, hostDir(version));
    return false;
  } finally {
    await lock.release();
  }
}

async function clearAbandonedInstalls(): Promise<void> {
  for (const version of new Set(cacheEntries().map(versionOfWorkDir))) {
    const lock = version === undefined ? undefined : await tryLockVersion(version);
    await lock?.release();
  }
}

/** Removes the named cached hosts, or all of them if none is named, and what killed installs left. */
export async function pruneHosts(versions: string[] = []): Promise<PruneResult> {
  const result: PruneResult = { removed: [], inUse: [] };
  for (const { version } of listCachedHosts()) {
    if (versions.length > 0 && !versions.includes(version)) continue;
    const removed = await removeUnlessInUse(version);
    (removed ? result.removed : result.inUse).push(version);
  }
  await clearAbandonedInstalls();
  return result;
}
