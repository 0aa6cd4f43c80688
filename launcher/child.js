// The launcher runs one child at a time, hands it every signal, and ends as that child did.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { constants } from 'node:os';

/** Thrown to end the launcher, so that `finally` blocks run. Whatever there was to say has been said. */
export class Exit extends Error {
  constructor(code) {
    super(`exit ${code}`);
    this.code = code;
  }
}

let current;
let receivedSignal;

/** Stdout belongs to the command, which may be writing JSON. */
export function say(text) {
  process.stderr.write(`launcher: ${text}\n`);
}

/** Ends with the kit's code for a fault in usage or the environment. */
export function fail(text) {
  say(text);
  throw new Exit(2);
}

export function forwardSignals() {
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
    process.on(signal, () => {
      receivedSignal = signal;
      // The Windows console has told the child already, and `kill` there allows it no cleanup.
      if (process.platform !== 'win32') current?.kill(signal);
    });
  }
}

function codeOfSignal(signal) {
  return 128 + constants.signals[signal];
}

export function stopIfInterrupted() {
  if (receivedSignal) throw new Exit(codeOfSignal(receivedSignal));
}

/** Gives the exit code, or undefined if there is no such program. `chatter` sends its stdout to stderr. */
export async function attempt([program, ...args], { cwd, env, chatter = false } = {}) {
  stopIfInterrupted();
  current = spawn(program, args, { cwd, env, stdio: ['inherit', chatter ? process.stderr : 'inherit', 'inherit'] });
  try {
    const [code, signal] = await once(current, 'exit');
    stopIfInterrupted();
    return code ?? codeOfSignal(signal);
  } catch (error) {
    if (error.code === 'ENOENT') return undefined;
    throw error;
  } finally {
    current = undefined;
  }
}

/** If the child fails, the launcher ends with its code. */
export async function run(command, options) {
  const code = await attempt(command, options);
  if (code === undefined) fail(`${command[0]} was not found. Install it, or add it to PATH.`);
  if (code !== 0) throw new Exit(code);
}
