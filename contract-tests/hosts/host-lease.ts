// A process that uses a cached host leaves an empty file in it, which is how `hosts prune` knows to keep it.
import { readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { threadId } from 'node:worker_threads';

/** A process on another machine or in another container cannot be asked whether it lives. */
const foreignLeaseMs = 24 * 60 * 60 * 1000;

const thisMachine = encodeURIComponent(hostname());
const held = new Set<string>();

function releaseAll(): void {
  for (const lease of held) rmSync(lease, { force: true });
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

function leasesIn(dir: string): { path: string; live: boolean }[] {
  return readdirSync(dir).flatMap((name) => {
    const [, pid, machine] = /^\.in-use-(\d+)-\d+@(.*)$/.exec(name) ?? [];
    if (pid === undefined) return [];
    const path = join(dir, name);
    if (machine === thisMachine) return [{ path, live: isRunning(Number(pid)) }];
    const written = statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
    return [{ path, live: Date.now() - written < foreignLeaseMs }];
  });
}

export function leaseHost(dir: string): void {
  const lease = join(dir, `.in-use-${process.pid}-${threadId}@${thisMachine}`);
  writeFileSync(lease, '');
  if (held.size === 0) process.on('exit', releaseAll);
  held.add(lease);
  // Test runners kill their workers, whose files would otherwise pile up.
  for (const { path, live } of leasesIn(dir)) {
    if (!live) rmSync(path, { force: true });
  }
}

export function isHostInUse(dir: string): boolean {
  return leasesIn(dir).some((lease) => lease.live);
}
