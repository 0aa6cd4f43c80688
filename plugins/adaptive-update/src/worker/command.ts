import { spawn } from 'cross-spawn';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { stripVTControlCharacters } from 'node:util';
import { appendLog, log } from './log.ts';
import type { Update } from './update.ts';

const KEPT_OUTPUT_CHARACTERS = 16_000;

export interface CommandOptions {
  cwd: string;
  env: NodeJS.ProcessEnv;
  timeoutMs?: number;
}

export interface CommandResult {
  /** Completes the sentence "The command …". Absent on success. */
  failure?: string;
  /** Whether it ran to its end, as opposed to not starting or timing out. */
  exited: boolean;
  output: string;
}

/** Runs a command without a shell. What it leaves running is in the worker's group, which the supervisor ends. */
export async function runCommand(update: Update, command: string[], options: CommandOptions): Promise<CommandResult> {
  const { cwd, env, timeoutMs } = options;
  const [file = '', ...args] = command;
  const limits = timeoutMs === undefined ? [] : [AbortSignal.timeout(timeoutMs)];
  const signal = AbortSignal.any([update.cancelled, ...limits]);
  log(update.stateDir, `$ ${command.join(' ')}`);

  const child = spawn(file, args, { cwd, env, signal, stdio: ['ignore', 'pipe', 'pipe'], windowsHide: true });
  let tail = '';
  for (const stream of [child.stdout, child.stderr]) {
    stream?.setEncoding('utf8').on('data', (text: string) => {
      appendLog(update.stateDir, text);
      tail = (tail + text).slice(-KEPT_OUTPUT_CHARACTERS);
    });
  }
  const output = (): string => stripVTControlCharacters(tail).trim();
  const closed = new Promise((resolve) => child.once('close', resolve));

  try {
    const [code, killedBy] = (await once(child, 'exit')) as [number | null, string | null];
    // A daemon that the command started may hold its output open.
    await Promise.race([closed, sleep(1000)]);
    return { failure: code === 0 ? undefined : `exited with ${code ?? killedBy}`, exited: true, output: output() };
  } catch (error) {
    update.cancelled.throwIfAborted();
    const timedOut = `did not finish in ${(timeoutMs ?? 0) / 1000} s`;
    const failure = signal.aborted ? timedOut : `could not start: ${(error as Error).message}`;
    return { failure, exited: false, output: output() };
  }
}
