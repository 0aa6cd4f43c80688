import { cpSync, existsSync, mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { KitError } from '../../sdk/contracts/kit-error.ts';
import { kitPath } from '../../sdk/tooling/kit-paths.ts';
import { hostDir, openCachedHost, readHostRecord, writeHostRecord } from './host-cache.ts';
import type { OnHostProgress } from './host-progress.ts';
import type { HostRuntime } from './host-runtime.ts';
import { identifyHost } from './identify-host.ts';
import { cliPackage } from './part-names.ts';
import { installPinned } from './pin-parts.ts';
import { pnpmInstall, type InstallJob } from './pnpm-install.ts';
import { tryLockVersion, type VersionLock } from './version-lock.ts';

const lockPollMs = 200;

async function waitForLock(version: string, onProgress: OnHostProgress): Promise<VersionLock> {
  let lock = await tryLockVersion(version);
  if (!lock) onProgress({ version, stage: 'waiting' });
  while (!lock) {
    await delay(lockPollMs);
    lock = await tryLockVersion(version);
  }
  return lock;
}

/** Moves away a host of ours that lost files, as to a cleaner of old files. Anything else is the user's. */
function clearPlace(version: string, workDir: string): void {
  const dir = hostDir(version);
  if (!existsSync(dir)) return;
  if (!readHostRecord(dir)) {
    throw new KitError(
      'environment',
      `${dir} is in the way: it is not a host that this version of the kit installed.`,
      'Move or delete it, or set DSH_KIT_CACHE to another folder.',
    );
  }
  renameSync(dir, join(workDir, 'damaged'));
}

async function download(job: InstallJob): Promise<void> {
  mkdirSync(job.projectDir);
  const manifest = { private: true, dependencies: { [cliPackage]: job.version } };
  writeFileSync(join(job.projectDir, 'package.json'), JSON.stringify(manifest));

  const shippedLock = kitPath('fixtures', job.version, 'lock');
  if (!existsSync(shippedLock)) return installPinned(job);
  cpSync(shippedLock, job.projectDir, { recursive: true });
  // Every package is fixed by its hash, so pnpm need not fetch each one's metadata to vet the lockfile.
  await pnpmInstall(job, ['--frozen-lockfile', '--trust-lockfile']);
}

async function installInto(workDir: string, version: string, onProgress: OnHostProgress): Promise<void> {
  clearPlace(version, workDir);
  const projectDir = join(workDir, 'host');
  await download({ version, projectDir, workDir, onProgress });
  writeHostRecord(projectDir, identifyHost(join(projectDir, 'node_modules', cliPackage)));
  // A process that slept, and so lost the lock, may find the work done.
  if (!readHostRecord(hostDir(version))) renameSync(projectDir, hostDir(version));
  onProgress({ version, stage: 'installed' });
}

/** Puts a version into the cache, whole or not at all. Of several processes one installs and the others wait. */
export async function installHost(version: string, onProgress: OnHostProgress): Promise<HostRuntime> {
  const lock = await waitForLock(version, onProgress);
  try {
    if (!openCachedHost(version)) await installInto(lock.workDir, version, onProgress);
    const runtime = openCachedHost(version);
    if (!runtime) throw new Error(`${hostDir(version)} cannot be opened just after its install.`);
    return runtime;
  } finally {
    await lock.release();
  }
}
