import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { kitPath } from '../../sdk/tooling/kit-paths.ts';
import { Child } from './child.ts';
import { HostRefusal } from './host-failure.ts';
import type { HostJournal } from './host-journal.ts';
import { profileDir, type HostSetup } from './host-setup.ts';
import {
  PROBE_SETTINGS_VARIABLE,
  type KitMessage,
  type ProbeMessage,
  type ProbeMethods,
  type ProbeSettings,
} from './probe/protocol.ts';

const PROBE = 'dist/contract-tests/harness/probe/probe.entry.js';

export interface Launch {
  profile: 'web' | 'headless';
  /** What follows the launcher's own flags. */
  args: string[];
  preload?: string[];
}

export type ProbeResult<Method extends keyof ProbeMethods> = Promise<Awaited<ReturnType<ProbeMethods[Method]>>>;

/**
 * The real `dsh` script with the probe in front of it. The process loads the host's modules at once but reads nothing
 * from its home until `start`, so it can be made while an install or an earlier host is still at work.
 */
export class HostProcess {
  readonly child: Child;
  readonly #setup: HostSetup;
  readonly #journal: HostJournal;
  readonly #title: string;
  readonly #preloaded = Promise.withResolvers<void>();
  readonly #booted = Promise.withResolvers<void>();
  readonly #calls = new Map<number, PromiseWithResolvers<unknown>>();
  #lastCallId = 0;
  #hasBooted = false;

  constructor(setup: HostSetup, journal: HostJournal, { profile, args, preload = [] }: Launch) {
    const { runtime, home, env, patchFiles } = setup;
    const pluginsDir = join(profileDir(setup, profile), 'node_modules');
    const settings: ProbeSettings = { packageDir: runtime.packageDir, cli: runtime.cli, pluginsDir, preload };
    const dshArgs = ['--profile', profile, ...patchFiles.flatMap((file) => ['--patch', file]), ...args];
    this.#setup = setup;
    this.#journal = journal;
    this.#title = `dsh --profile ${profile} ${args.join(' ')}`;
    this.child = new Child([`--import=${pathToFileURL(kitPath(PROBE)).href}`, runtime.cli, ...dshArgs], {
      name: profile === 'web' ? 'The host' : 'The headless host',
      cwd: home.workspace,
      env: { ...env, [PROBE_SETTINGS_VARIABLE]: JSON.stringify(settings) },
      ipc: true,
    });
    this.child.process.on('message', (message: ProbeMessage) => this.#receive(message));
    for (const stream of [this.child.process.stdout, this.child.process.stderr]) {
      stream?.on('data', (text: string) => journal.addOutput(text));
    }
  }

  /** Lets the boot begin. */
  async start(): Promise<void> {
    // Node drops a message that arrives before the probe listens.
    await this.during('loading its own modules', this.#preloaded.promise, 4 * this.#setup.timeoutMs);
    this.#journal.addHeading(this.#title);
    this.#send({ type: 'start' });
  }

  /** Resolves when the process has nothing left to do but wait for `start`, or has ended. */
  get parked(): Promise<unknown> {
    return Promise.race([this.#preloaded.promise, this.child.ended]);
  }

  /** Resolves when the whole boot has succeeded. */
  get booted(): Promise<void> {
    return this.#booted.promise;
  }

  /** Resolves with the first match in what the process prints. */
  printed(pattern: RegExp): Promise<RegExpExecArray> {
    const { stdout } = this.child.process;
    return new Promise((resolve) => {
      const look = (): void => {
        const match = pattern.exec(this.child.output);
        if (!match) return;
        stdout?.off('data', look);
        resolve(match);
      };
      stdout?.on('data', look);
      look();
    });
  }

  during<Value>(doing: string, work: Promise<Value>, timeoutMs = this.#setup.timeoutMs): Promise<Value> {
    return this.child.during(doing, timeoutMs, work);
  }

  /** Calls the probe. Unbounded: wrap it in `during`. */
  call<Method extends keyof ProbeMethods>(
    method: Method,
    ...args: Parameters<ProbeMethods[Method]>
  ): ProbeResult<Method> {
    const id = ++this.#lastCallId;
    const call = Promise.withResolvers<unknown>();
    this.#calls.set(id, call);
    this.#send({ type: 'call', id, method, args });
    return call.promise as ProbeResult<Method>;
  }

  async kill(): Promise<void> {
    this.child.kill();
    await this.child.ended;
  }

  #send(message: KitMessage): void {
    // A closed channel means that the process has ended, which `during` reports.
    this.child.process.send(message, () => undefined);
  }

  #receive(message: ProbeMessage): void {
    switch (message.type) {
      case 'preloaded':
        return this.#preloaded.resolve();
      case 'booted':
        this.#hasBooted = true;
        return this.#booted.resolve();
      case 'log':
        return this.#journal.addLog(message.entry);
      case 'unhandled':
        // Until then it is the reason why the boot fails, and is reported as that.
        if (this.#hasBooted) this.#journal.unhandled.push(message.text);
        return;
      case 'contained':
        return void this.#journal.contained.push(message.text);
      case 'listener threw':
        return void this.#journal.listenerErrors.set(message.thrown.message, message.thrown);
      case 'write':
        return void this.#journal.writes.push(message.write);
      case 'child':
        return void this.child.strays[message.running ? 'add' : 'delete'](message.pid);
      case 'result': {
        const call = this.#calls.get(message.id);
        this.#calls.delete(message.id);
        return message.error === undefined
          ? call?.resolve(message.value)
          : call?.reject(new HostRefusal(message.error));
      }
    }
  }
}
