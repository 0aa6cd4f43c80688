import { type ChildProcess, spawn } from 'node:child_process';
import { closeSync, openSync } from 'node:fs';
import type { Handoff } from '../state/control.ts';
import { programPath, statePaths } from '../state/paths.ts';
import { log } from './log.ts';

/** Detached, so that it survives DSH and a closed terminal. A second one finds the lock taken and leaves. */
export function startSupervisor(handoff: Handoff): ChildProcess {
  const { stateDir } = handoff;
  // NODE_OPTIONS may preload a module from the checkout, which is about to be switched.
  const env = { ...handoff.env, NODE_OPTIONS: '--disable-warning=ExperimentalWarning' };
  const output = openSync(statePaths(stateDir).updateLog, 'a', 0o600);
  const child = spawn(process.execPath, [programPath(stateDir, 'supervisor')], {
    cwd: stateDir,
    env,
    detached: true,
    stdio: ['pipe', output, output],
    windowsHide: true,
  });
  closeSync(output);
  const report = (error: Error): void => log(stateDir, `Cannot start the supervisor: ${error.message}`);
  child.on('error', report).unref();
  child.stdin?.on('error', report).end(JSON.stringify(handoff));
  return child;
}
