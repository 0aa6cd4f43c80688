import { execFileSync, spawn } from 'node:child_process';
import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { closeSync, cpSync, openSync, readFileSync, realpathSync, statSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { createIsolatedHome, type IsolatedHome, type ServedModel, startScriptedModel } from 'dsh-plugin-kit/testing';
import type { State } from '../api.ts';
import { type Journal, readJournal } from '../state/journal.ts';
import { statePaths } from '../state/paths.ts';
import { killProcessesOf, type OwnProcess, processesOf, until } from './own-processes.ts';
import { CORE, core, ENTRY, GREETER, greeter, upstreamFiles } from './product-source.ts';
import { type Files, readFiles, Repository } from './repository.ts';
import type { Template } from './template.ts';

export const API = '/plugins/ui-adaptive-update/api';

export interface ProductOptions {
  /** Over the plugin's test configuration. `undefined` brings a default back. */
  config?: Record<string, unknown>;
  /** Committed in the checkout, beside the local plugin. */
  local?: Files;
  dshHome?: string;
}

/** What the local plugin reports. */
export interface Running {
  version: number;
  greeting: string;
  build: string;
  builtAtWorks: boolean;
  pid: number;
  env: Record<string, string>;
  cwd: string;
}

/** Below the range that outgoing connections draw from, so that nothing takes it while DSH restarts. */
async function freePort(): Promise<number> {
  const port = randomInt(15_000, 30_000);
  const server = createServer().listen(port, '127.0.0.1');
  try {
    await once(server, 'listening');
  } catch {
    return freePort();
  }
  await once(server.close(), 'close');
  return port;
}

/** A customised checkout with a local upstream, a scripted model and a home of its own. Nothing leaves the machine. */
export class Product {
  readonly upstream: Repository;
  readonly checkout: Repository;
  readonly model: ServedModel;
  readonly root: string;
  readonly dshHome: string;
  readonly env: Record<string, string>;
  readonly url: string;
  readonly sessionId: string;
  stateDir = '';
  readonly #home: IsolatedHome;
  #version = 1;

  static async create(template: Template, options: ProductOptions = {}): Promise<Product> {
    return new Product(template, options, await startScriptedModel(), await freePort());
  }

  static async start(template: Template, options: ProductOptions = {}): Promise<Product> {
    const product = await Product.create(template, options);
    try {
      await product.start();
      return product;
    } catch (error) {
      await product[Symbol.asyncDispose]();
      throw error;
    }
  }

  private constructor({ host, sessionId }: Template, options: ProductOptions, model: ServedModel, port: number) {
    this.model = model;
    this.sessionId = sessionId;
    this.url = `http://127.0.0.1:${port}`;
    this.#home = createIsolatedHome(model.url);
    this.root = realpathSync(this.#home.root);
    this.dshHome = options.dshHome ?? join(this.root, 'dsh');
    this.env = {
      ...this.#home.env,
      DSH_HOME: this.dshHome,
      NODE_COMPILE_CACHE: join(host.workspace, 'compile-cache'),
      GIT_ALLOW_PROTOCOL: 'file',
      pnpm_config_registry: model.url,
      pnpm_config_update_notifier: 'false',
    };
    cpSync(host.dshHome, this.dshHome, { recursive: true, verbatimSymlinks: true });

    this.upstream = Repository.create(join(this.root, 'official'), upstreamFiles(host.runtime.cli));
    this.checkout = this.upstream.cloneTo(join(this.root, '我的 dsh'));
    this.checkout.commit({ [GREETER]: greeter(), ...options.local });
    for (const script of ['install', 'build']) {
      execFileSync(process.execPath, [`scripts/${script}.js`], { cwd: this.checkout.path });
    }
    this.configure(options.config);
  }

  /** Takes effect at the next start. */
  configure(config: ProductOptions['config'], morePatches: object[] = []): void {
    const [install, build] = ['install', 'build'].map((script) => [process.execPath, `scripts/${script}.js`]);
    const patch = [
      { id: 'ui-adaptive-update', config: { remote: this.upstream.path, install, build, survivalMs: 200, ...config } },
      ...['web-search-deepseek', 'session-title-llm', 'llm-pi-ai'].map((id) => ({ id, disabled: true })),
      {
        insert: [{ id: 'greeter', name: pathToFileURL(join(this.checkout.path, 'plugins/greeter/lib/index.js')).href }],
      },
      ...morePatches,
    ];
    writeFileSync(join(this.root, 'patch.yml'), JSON.stringify(patch));
  }

  /** Runs the user's own start command. Its output is in `terminal`. */
  launch(): void {
    const output = openSync(join(this.root, 'terminal.log'), 'w');
    const args = [ENTRY, 'web', '--patch', join(this.root, 'patch.yml'), '--no-open', '--port', new URL(this.url).port];
    // Detached like the DSH that an update launches, or Linux would give the two different shares of a busy CPU.
    const { checkout, env } = this;
    spawn(process.execPath, args, { cwd: checkout.path, env, detached: true, stdio: ['ignore', output, output] });
    closeSync(output);
  }

  async start(): Promise<void> {
    this.launch();
    await until('DSH to start', () => {
      if (this.terminal.includes('Error')) throw new Error(this.terminal);
      return this.terminal.includes('dsh web: http');
    });
    this.stateDir = (await this.state()).stateDir;
  }

  async stop(): Promise<void> {
    process.kill((await this.running()).pid, 'SIGTERM');
    await until('DSH to stop', () => this.processes().length === 0);
  }

  get terminal(): string {
    return readFileSync(join(this.root, 'terminal.log'), 'utf8');
  }

  /** Everything that helps to understand a failed test. */
  logs(): string {
    const { journal, updateLog, dshLog } = statePaths(this.stateDir);
    const files = [join(this.root, 'terminal.log'), journal, updateLog, dshLog];
    const written = files.filter((file) => statSync(file, { throwIfNoEntry: false })?.isFile());
    return written.map((file) => `--- ${file}\n${readFileSync(file, 'utf8')}\n`).join('');
  }

  get journal(): Journal | undefined {
    return readJournal(this.stateDir);
  }

  /** Commits the next version upstream. */
  publish(files: Files = {}): string {
    return this.upstream.commit({ [CORE]: core(++this.#version), ...files });
  }

  async post(path: string, body: object = {}): Promise<{ status: number; body: any }> {
    const headers = { 'content-type': 'application/json', connection: 'close' };
    const response = await fetch(this.url + path, { method: 'POST', headers, body: JSON.stringify(body) });
    return { status: response.status, body: await response.json() };
  }

  async get(path: string): Promise<any> {
    return (await fetch(this.url + path, { headers: { connection: 'close' } })).json();
  }

  async rpc(method: string, payload: object): Promise<any> {
    const { body } = await this.post(`/api/${method}`, { type: 'client-request', rpcId: '1', method, payload });
    if (!body.result.ok) throw new Error(`${method}: ${body.result.error.message}`);
    return body.result.value;
  }

  send(text: string): Promise<unknown> {
    return this.rpc('session.prompt', { sessionId: this.sessionId, mode: 'queue', content: [{ type: 'text', text }] });
  }

  async history(): Promise<string> {
    return JSON.stringify(await this.rpc('session.history', { sessionId: this.sessionId }));
  }

  async state(): Promise<State> {
    return (await this.get(`${API}/state`)).value;
  }

  running(): Promise<Running> {
    return this.get('/product');
  }

  async startUpdate(): Promise<void> {
    const { status, body } = await this.post(`${API}/start`);
    if (status !== 202) throw new Error(`start answered ${status}: ${body.error.message}`);
  }

  async reach(step: Journal['step']): Promise<Journal> {
    const journal = await until(`the step ${step}`, () =>
      [this.journal].find((now) => now?.step === step || now?.step === 'done'),
    );
    if (journal.step !== step) throw new Error(`The update ended before ${step}: ${JSON.stringify(journal.cause)}`);
    return journal;
  }

  /** Waits until the journal is closed and the updater's processes have left. */
  async finished(): Promise<Journal> {
    const journal = await this.reach('done');
    await until('the updater to exit', () => !this.processes().some(({ command }) => command.includes(this.stateDir)));
    return journal;
  }

  async update(): Promise<Journal> {
    await this.startUpdate();
    return this.finished();
  }

  conversations(): Record<string, string> {
    return readFiles(join(this.dshHome, 'sessions'));
  }

  processes(): OwnProcess[] {
    return processesOf(this.#home.root);
  }

  powerCut(): Promise<void> {
    return killProcessesOf(this.#home.root);
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.powerCut();
    await this.model[Symbol.asyncDispose]();
    this.#home[Symbol.dispose]();
  }
}
