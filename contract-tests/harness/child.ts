import { spawn, type ChildProcess } from 'node:child_process';
import { stripVTControlCharacters } from 'node:util';
import { registerCleanup } from '../../sdk/tooling/cleanup.ts';
import { HostFailure } from './host-failure.ts';
import { killTree } from './kill-tree.ts';

/** DSH gives its own shutdown five seconds. */
const GRACE_MS = 6000;
const OUTPUT_LIMIT = 2_000_000;
const isWindows = process.platform === 'win32';

export interface ChildOptions {
  /** How messages name it, such as "The host". */
  name: string;
  cwd: string;
  env: Record<string, string>;
  ipc?: boolean;
}

const running = new Set<Child>();

function killRunning(): void {
  for (const child of running) child.kill();
}

/** A Node process that ends with the kit and takes everything it started with it. */
export class Child {
  readonly process: ChildProcess;
  /** The exit code, or the name of the signal. */
  readonly ended: Promise<number | string>;
  /** Descendants that may have left the process group. */
  readonly strays = new Set<number>();
  /** SIGTERM, then SIGKILL. */
  readonly stop: () => Promise<void>;
  readonly #name: string;
  #output = '';

  constructor(args: string[], { name, cwd, env, ipc }: ChildOptions) {
    this.#name = name;
    this.process = spawn(process.execPath, args, {
      cwd,
      env,
      stdio: ipc ? ['ignore', 'pipe', 'pipe', 'ipc'] : ['ignore', 'pipe', 'pipe'],
      // A group of its own: the terminal's Ctrl-C reaches only the kit, and one signal reaches all descendants.
      detached: !isWindows,
      windowsHide: true,
    });
    for (const stream of [this.process.stdout, this.process.stderr]) {
      stream?.setEncoding('utf8').on('data', (text: string) => this.#keep(text));
    }
    if (running.size === 0) process.prependListener('exit', killRunning);
    running.add(this);
    this.stop = registerCleanup(() => this.#terminate());
    this.ended = this.#awaitEnd();
  }

  /** What it has printed on both streams. */
  get output(): string {
    return stripVTControlCharacters(this.#output);
  }

  get isRunning(): boolean {
    return running.has(this);
  }

  kill(): void {
    if (!this.isRunning || this.process.pid === undefined) return;
    // Windows has no group to end, and may at once give the id of a process that has exited to another.
    const isGone = isWindows && (this.process.exitCode ?? this.process.signalCode) !== null;
    for (const pid of isGone ? this.strays : [this.process.pid, ...this.strays]) killTree(pid);
    this.strays.clear();
  }

  /** Waits for `work`, but no longer than the process lives or the limit allows. `doing` completes "while …". */
  async during<Value>(doing: string, timeoutMs: number, work: Promise<Value>): Promise<Value> {
    const exited = this.ended.then((status) => {
      throw new HostFailure('exited', `${this.#name} exited (${status}) while ${doing}.`, this.output);
    });
    return this.within(doing, timeoutMs, Promise.race([work, exited]));
  }

  async within<Value>(doing: string, timeoutMs: number, work: Promise<Value>): Promise<Value> {
    const { promise: late, reject } = Promise.withResolvers<never>();
    const summary = `${this.#name} was still ${doing} after ${timeoutMs / 1000} s.`;
    const timer = setTimeout(() => reject(new HostFailure('timeout', summary, this.output)), timeoutMs);
    try {
      return await Promise.race([work, late]);
    } finally {
      clearTimeout(timer);
    }
  }

  #keep(text: string): void {
    this.#output += text;
    if (this.#output.length > 2 * OUTPUT_LIMIT) this.#output = this.#output.slice(-OUTPUT_LIMIT);
  }

  async #awaitEnd(): Promise<number | string> {
    const closed = new Promise((resolve) => this.process.once('close', resolve));
    const status = await new Promise<number | string>((resolve) => {
      this.process.once('exit', (code, signalName) => resolve(code ?? String(signalName)));
      this.process.on('error', (error) => resolve(error.message));
    });
    this.kill();
    // The last output is still in the pipes, unless a descendant that we do not know holds them open.
    await this.within('closing', 1000, closed).catch(() => undefined);
    for (const stream of this.process.stdio) stream?.destroy();
    // The last messages may have named more strays.
    for (const pid of this.strays) killTree(pid);
    running.delete(this);
    if (running.size === 0) process.off('exit', killRunning);
    void this.stop();
    return status;
  }

  async #terminate(): Promise<void> {
    if (!this.isRunning) return;
    if (isWindows) this.kill();
    else this.process.kill('SIGTERM');
    await this.within('stopping', GRACE_MS, this.ended).catch(() => this.kill());
    await this.ended;
  }
}
