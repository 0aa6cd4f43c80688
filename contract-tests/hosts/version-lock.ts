// One process at a time changes a version's folder. It works in a folder of its own beside it and then renames,
// so even a lock that was wrongly taken as stale cannot expose half a host.
import { mkdtempSync, readdirSync, realpathSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { lock } from 'proper-lockfile';
import { registerCleanup } from '../../sdk/tooling/cleanup.ts';
import { cacheError, ensureCacheDir, hostDir, hostsDir } from './host-cache.ts';

export interface VersionLock {
  /** Empty, on the cache's file system, and removed on release. */
  workDir: string;
  release(): Promise<void>;
}

/** How long the lock of a killed process holds others up. */
const staleMs = 10_000;

/** The version that an entry of the cache is the work folder of, if it is one. */
export function versionOfWorkDir(name: string): string | undefined {
  return /^\.dsh-kit-work_(.+)_[A-Za-z0-9]{6}$/.exec(name)?.[1];
}

function remove(dir: string): Promise<void> {
  return rm(dir, { recursive: true, force: true, maxRetries: 5 });
}

/** Undefined while another process holds the lock. Taking it clears what killed holders left. */
export async function tryLockVersion(version: string): Promise<VersionLock | undefined> {
  const parent = realpathSync.native(ensureCacheDir(hostsDir()));
  let unlock: () => Promise<void>;
  try {
    unlock = await lock(hostDir(version), { realpath: false, stale: staleMs, onCompromised: () => {} });
  } catch (cause) {
    if ((cause as NodeJS.ErrnoException).code === 'ELOCKED') return undefined;
    throw cacheError(cause);
  }
  const abandoned = readdirSync(parent).filter((name) => versionOfWorkDir(name) === version);
  // The killed holder's pnpm may still be writing there. What cannot go now goes next time.
  await Promise.allSettled(abandoned.map((name) => remove(join(parent, name))));

  const workDir = mkdtempSync(join(parent, `.dsh-kit-work_${version}_`));
  const release = registerCleanup(async () => {
    await remove(workDir);
    // Unlocking fails only if the lock was already lost.
    await unlock().catch(() => {});
  });
  return { workDir, release };
}
