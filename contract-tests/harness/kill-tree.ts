import { spawnSync } from 'node:child_process';

function signal(pid: number, name: NodeJS.Signals): void {
  try {
    process.kill(pid, name);
  } catch {
    // It has already gone.
  }
}

/** Kills a process with its descendants. */
export function killTree(pid: number): void {
  if (process.platform === 'win32') spawnSync('taskkill', ['/pid', String(pid), '/t', '/f']);
  // Its group, if it leads one, and itself if it does not.
  else for (const target of [-pid, pid]) signal(target, 'SIGKILL');
}
