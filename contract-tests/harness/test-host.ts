import type { HostRuntime } from '../hosts/host-runtime.ts';
import type { ScriptedModel } from '../model/scripted-model.ts';
import type { SessionSummary } from './driver/host-driver.ts';
import { HostJournal } from './host-journal.ts';
import { HostProcess, type ProbeResult } from './host-process.ts';
import type { HostSetup } from './host-setup.ts';
import { changePlugins } from './plugin-command.ts';
import type { LogEntry, ProbeMethods, Resource, Route, RowReport, SettleOptions } from './probe/protocol.ts';
import { bootWebHost, overNetwork, type RunningHost } from './running-host.ts';
import { TestSession } from './test-session.ts';

/** DSH waits this long for its plugins when it shuts down, so no disposer may take longer. */
export const UNLOAD_LIMIT_MS = 5000;

/** Runs inside the host. It is sent as source text, so it can use its parameters and nothing around it. */
export type HostFunction<Context, Argument, Value> = (
  ctx: Context,
  argument: Argument,
  importFromHost: <Module>(specifier: string) => Promise<Module>,
) => Value | Promise<Value>;

export interface RestartOptions {
  /** End the host with SIGKILL, as a crash would. */
  kill?: boolean;
  /** Packages to take out with `dsh plugin remove` while it is down. */
  remove?: string[];
}

/**
 * A real `dsh web` process in a scratch home, with a scripted model. Every wait is bounded, and fails with the host's
 * output if the host exits.
 *
 * @example
 * await using host = await startHost({ plugins: ['.'] });
 * const session = await host.createSession();
 */
export class TestHost {
  readonly model: ScriptedModel;
  /** The host's output, its log, and what else the probe saw. It emits `log` and `output` as they come. */
  readonly journal = new HostJournal();
  readonly #setup: HostSetup;
  #current: RunningHost | undefined;

  /** Use `startHost`. */
  constructor(setup: HostSetup, model: ScriptedModel) {
    this.#setup = setup;
    this.model = model;
  }

  get runtime(): HostRuntime {
    return this.#setup.runtime;
  }

  get dshHome(): string {
    return this.#setup.home.dshHome;
  }

  /** The folder that sessions work in. */
  get workspace(): string {
    return this.#setup.home.workspace;
  }

  /** The origin of the web UI. It changes with each restart. */
  get url(): string {
    return this.#running.printedUrl.origin;
  }

  /** The URL as the host printed it, with a login token on hosts that have one. */
  get loginUrl(): string {
    return this.#running.printedUrl.href;
  }

  /** What a request must carry to count as logged in. `fetch` adds it. */
  get loginHeaders(): Record<string, string> {
    return this.#running.driver.loginHeaders;
  }

  get isRunning(): boolean {
    return this.#current?.process.child.isRunning ?? false;
  }

  /** What the host and its plugins gave to `ctx.logger`, which DSH does not print. */
  get logs(): LogEntry[] {
    return this.journal.logs;
  }

  async createSession(): Promise<TestSession> {
    const { process, driver } = this.#running;
    return this.session(await overNetwork(process, 'creating a session', driver.createSession(this.workspace)));
  }

  /** A handle on a session that exists already, such as a fork. */
  session(id: string): TestSession {
    return new TestSession(id, this.model, () => this.#running);
  }

  listSessions(): Promise<SessionSummary[]> {
    const { process, driver } = this.#running;
    return overNetwork(process, 'listing sessions', driver.listSessions());
  }

  /** One call to the host's own API, such as `session.fork`. A dotted name works on every host. */
  rpc<Value = unknown>(method: string, payload: object = {}): Promise<Value> {
    const { process, driver } = this.#running;
    return overNetwork(process, `answering ${method}`, driver.rpc(method, payload) as Promise<Value>);
  }

  /** Calls a route as the logged-in page would. */
  fetch(path: string, init: RequestInit = {}): Promise<Response> {
    const headers = new Headers(init.headers);
    for (const [name, value] of Object.entries(this.loginHeaders)) headers.append(name, value);
    // As for calls to the API: a kept connection may have been closed while this process was busy.
    if (!headers.has('connection')) headers.set('connection', 'close');
    return overNetwork(this.#running.process, `answering ${path}`, fetch(this.url + path, { ...init, headers }));
  }

  /**
   * Runs a function inside the host, on the root Cordis context. The argument and the result travel as JSON.
   *
   * @example
   * await host.evaluate((ctx, id) => ctx.sessions.get(id).surface.nodes, session.id);
   */
  // oxlint-disable-next-line typescript/no-explicit-any -- the services differ by host and by plugin
  evaluate<Value, Argument = undefined, Context = any>(
    run: HostFunction<Context, Argument, Value>,
    argument?: Argument,
  ): Promise<Value> {
    return this.#probe('evaluating a function', 'evaluate', run.toString(), argument) as Promise<Value>;
  }

  /** The state of each row that a package inserts, with pending and failed `ctx.inject` fibers under it. */
  rows(packageName: string): Promise<RowReport[]> {
    return this.#probe('listing rows', 'rows', packageName);
  }

  /** What plugin code has made that is still there, each with the line that made it. */
  resources(): Promise<Resource[]> {
    return this.#probe('listing resources', 'resources');
  }

  routes(): Promise<Route[]> {
    return this.#probe('listing routes', 'routes');
  }

  /** Waits until plugins' short timers, file work and requests have ended, and every session is on disk. */
  settle(options: SettleOptions = {}): Promise<void> {
    const { process } = this.#running;
    // The drain has a limit of its own, which a short timeout must not cut.
    return process.during('finishing background work', process.call('settle', options), this.#setup.timeoutMs + 15_000);
  }

  /** Turns off every row of a package, and waits for the unload. */
  disable(packageName: string): Promise<void> {
    const { process } = this.#running;
    return process.during(`unloading ${packageName}`, process.call('setEnabled', packageName, false), UNLOAD_LIMIT_MS);
  }

  enable(packageName: string): Promise<void> {
    return this.#probe(`loading ${packageName}`, 'setEnabled', packageName, true);
  }

  /** Starts a process that loads its modules now, and boots when it is given to `start`. */
  prepareProcess(preload?: string[]): HostProcess {
    return new HostProcess(this.#setup, this.journal, { profile: 'web', args: ['--no-open', '--port', '0'], preload });
  }

  /** Boots a stopped host on the same home. */
  async start(process = this.prepareProcess()): Promise<void> {
    try {
      this.#current = await bootWebHost(process);
    } catch (thrown) {
      await process.kill();
      throw thrown;
    }
  }

  /** Ends the process and keeps the home. */
  async stop({ kill = false } = {}): Promise<void> {
    this.#current?.driver.close();
    await (kill ? this.#current?.process.kill() : this.#current?.process.child.stop());
  }

  async restart({ kill, remove = [] }: RestartOptions = {}): Promise<void> {
    await this.stop({ kill });
    await changePlugins(this.#setup, 'remove', remove);
    await this.start();
  }

  get #running(): RunningHost {
    if (!this.#current) throw new Error('The host has not been started.');
    return this.#current;
  }

  #probe<Method extends keyof ProbeMethods>(
    doing: string,
    method: Method,
    ...args: Parameters<ProbeMethods[Method]>
  ): ProbeResult<Method> {
    const { process } = this.#running;
    return process.during(doing, process.call(method, ...args));
  }
}
