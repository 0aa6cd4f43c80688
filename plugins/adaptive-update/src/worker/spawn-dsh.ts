import { spawn } from 'cross-spawn';
import type { ChildProcess } from 'node:child_process';
import { closeSync, openSync } from 'node:fs';
import { type Handoff, NONCE_VARIABLE } from '../state/control.ts';
import type { DshProcess } from '../state/journal.ts';
import { statePaths } from '../state/paths.ts';
import { log } from './log.ts';

/** What the supervisor tells each worker it starts. */
export interface WorkerOrders extends Handoff {
  afterDeath: boolean;
  /** The DSH that this supervisor launched, while it lives. */
  launched?: DshProcess;
}

/** What a worker asks of the supervisor. The answer is `{ pid }`, with no id if the command could not start. */
export interface LaunchRequest {
  command: string[];
  cwd: string;
  nonce: string;
}

/** Starts DSH in the environment it had before, in a process group of its own so that it outlives the updater. */
export function spawnDsh(
  { stateDir, env }: Pick<Handoff, 'stateDir' | 'env'>,
  { command, cwd, nonce }: LaunchRequest,
): ChildProcess {
  const [file = '', ...args] = command;
  const output = openLog(statePaths(stateDir).dshLog);
  const child = spawn(file, args, {
    cwd,
    env: { ...env, [NONCE_VARIABLE]: nonce },
    detached: true,
    stdio: ['ignore', output, output],
    windowsHide: true,
  });
  if (output !== 'ignore') closeSync(output);
  child.on('error', (error) => log(stateDir, `Cannot start DSH: ${error.message}`)).unref();
  return child;
}

function openLog(path: string): number | 'ignore' {
  try {
    return openSync(path, 'w', 0o600);
  } catch {
    // DSH with no log is better than no DSH.
    return 'ignore';
  }
}
