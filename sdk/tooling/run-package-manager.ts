import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { stripVTControlCharacters } from 'node:util';
// Not execa, which does not load on Node 20.
import { spawn, spawnSync } from 'cross-spawn';
import { errorMessage } from '../contracts/error-message.ts';
import { KitError } from '../contracts/kit-error.ts';
import { registerCleanup } from './cleanup.ts';
import type { PackageManager } from './package-manager.ts';
import { pnpmCli } from './pnpm.ts';

const TIME_LIMIT_MINUTES = 10;
const GRACE_MS = 2000;
const KEPT_OUTPUT_CHARACTERS = 4000;

export interface RunResult {
  ok: boolean;
  /** The end of stdout and stderr, as plain text. */
  output: string;
}

function commandFor(manager: PackageManager): [string, ...string[]] {
  // The kit's pnpm needs Node 22, which brought this function. Before that, the user's own has to do.
  const canRunOwnPnpm = 'withResolvers' in Promise;
  return manager === 'pnpm' && canRunOwnPnpm ? [process.execPath, pnpmCli()] : [manager];
}

function signalTree({ pid, exitCode }: ChildProcess, signal: NodeJS.Signals): void {
  if (pid === undefined) return;
  try {
    if (process.platform !== 'win32') process.kill(-pid, signal);
    else if (exitCode === null) spawnSync('taskkill', ['/pid', String(pid), '/t', '/f']);
  } catch {
    // Every process of the group has ended already.
  }
}

/** Runs npm or pnpm to its end. Whatever it starts ends with it, also on Ctrl-C. */
export async function runPackageManager(manager: PackageManager, args: string[], cwd: string): Promise<RunResult> {
  const [command, ...leadingArgs] = commandFor(manager);
  const child = spawn(command, [...leadingArgs, ...args], {
    cwd,
    stdio: ['ignore', 'pipe', 'pipe'],
    detached: process.platform !== 'win32',
    env: { ...process.env, npm_config_update_notifier: 'false' },
  });
  let output = '';
  for (const stream of [child.stdout, child.stderr]) {
    stream?.setEncoding('utf8').on('data', (text: string) => (output = (output + text).slice(-KEPT_OUTPUT_CHARACTERS)));
  }

  const kill = (): void => signalTree(child, 'SIGKILL');
  process.once('exit', kill);
  const closed = once(child, 'close');
  const stop = registerCleanup(async () => {
    signalTree(child, 'SIGTERM');
    const grace = setTimeout(() => {
      kill();
      // A process that left the group may still hold the pipes.
      for (const stream of [child.stdout, child.stderr]) stream?.destroy();
    }, GRACE_MS);
    await Promise.allSettled([closed]);
    clearTimeout(grace);
    kill();
    process.off('exit', kill);
  });
  child.once('exit', () => void stop());
  const deadline = setTimeout(() => {
    output += `\nStopped after ${TIME_LIMIT_MINUTES} minutes.`;
    void stop();
  }, TIME_LIMIT_MINUTES * 60_000);

  try {
    await closed;
    return { ok: child.exitCode === 0, output: stripVTControlCharacters(output).trim() };
  } catch (cause) {
    const fix = `Install ${manager} and put it on the PATH.`;
    throw new KitError('environment', `Cannot run ${manager}: ${errorMessage(cause)}`, fix, { cause });
  } finally {
    clearTimeout(deadline);
    await stop();
  }
}
