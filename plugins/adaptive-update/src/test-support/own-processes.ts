// Detached processes are found through /proc, so the tests that start them run on Linux only.
import { readdirSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { signalProcess } from '../worker/processes.ts';

export interface OwnProcess {
  pid: number;
  command: string;
}

/** The live processes whose environment names a test's scratch folder. Only that test's descendants can. */
export function processesOf(scratch: string): OwnProcess[] {
  return readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name))
    .flatMap((pid) => {
      try {
        if (!readFileSync(`/proc/${pid}/environ`, 'utf8').includes(`${scratch}/`)) return [];
        return { pid: Number(pid), command: readFileSync(`/proc/${pid}/cmdline`, 'utf8').replaceAll('\0', ' ') };
      } catch {
        return [];
      }
    });
}

/** Freezes them all first, so that none gets to react to another's death. */
export async function killProcessesOf(scratch: string): Promise<void> {
  for (let found = processesOf(scratch); found.length > 0; found = processesOf(scratch)) {
    for (const { pid } of found) signalProcess(pid, 'SIGSTOP');
    for (const { pid } of found) signalProcess(pid, 'SIGKILL');
    await sleep(20);
  }
}

export async function until<Value>(
  what: string,
  look: () => Value | Promise<Value>,
  everyMs = 50,
): Promise<NonNullable<Value>> {
  const deadline = Date.now() + 150_000;
  for (;;) {
    const value = await look();
    if (value) return value;
    if (Date.now() > deadline) throw new Error(`Timed out waiting for ${what}.`);
    await sleep(everyMs);
  }
}
