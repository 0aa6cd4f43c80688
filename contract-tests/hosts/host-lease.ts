// A process that uses a cached host leaves an empty file in it, which is how `hosts prune` knows to keep it.
import { readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';

/** A process on another machine or in another container cannot be asked whether it lives. */
const foreignLeaseMs = 24 * 60 * 60 * 1000;

const thisMachine = encodeURIComponent(hostname());
const held = new Set<string>();

function releaseAll(): void {
  for (const lease of held) rmSync(lease, { force: true });
}

export function leaseHost(dir: string): void {
  const lease = join(dir, `.in-use-${process.pid}@${thisMachine}`);
  writeFileSync(lease, '');
  if (held.size === 0) process.on('exit', releaseAll);
  held.add(lease);
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

export function isHostInUse(dir: string): boolean {
  return readdirSync(dir).some((name) => {
    const [, pid, machine] = /^\.in-use-(\d+)@(.*)$/.exec(name) ?? [];
    if (pid === undefined) return false;
    if (machine === thisMachine) return isRunning(Number(pid));
    const written = statSync(join(dir, name), { throwIfNoEntry: false })?.mtimeMs ?? 0;
    return Date.now() - written < foreignLeaseMs;
  });
}
