// Catches a worker at an exact step from outside, however short the step and however busy the machine. The worker
// logs a line right after each journal write. With the log replaced by a named pipe, it waits there for a reader.
import { execFileSync } from 'node:child_process';
import { closeSync, constants, existsSync, linkSync, openSync, renameSync, rmSync } from 'node:fs';
import { tryLock } from '../state/lock.ts';
import { statePaths } from '../state/paths.ts';
import type { StepName } from '../state/steps.ts';
import { until } from './own-processes.ts';
import type { Product } from './product.ts';

export class Turnstile implements Disposable {
  readonly #product: Product;
  readonly #log: string;
  /** The pipe that is the log now, and the one that was. */
  #pipes: [string, string];

  /** Starts an update that advances only as far as it is let. */
  static async startUpdate(product: Product): Promise<Turnstile> {
    const lock = tryLock(product.stateDir, 'worker');
    try {
      await product.startUpdate();
      return new Turnstile(product);
    } finally {
      lock?.release();
    }
  }

  private constructor(product: Product) {
    this.#product = product;
    this.#log = statePaths(product.stateDir).updateLog;
    this.#pipes = [`${this.#log}.a`, `${this.#log}.b`];
    execFileSync('mkfifo', this.#pipes);
    this.#turn();
  }

  /** Lets the worker run until the journal names a wanted step, or "done". */
  runUntil(isWanted: (step: StepName) => boolean): Promise<StepName> {
    const look = (): StepName | undefined => {
      // In this order, whoever waits at the old pipe wrote the journal before it is read here.
      this.#turn();
      const { step } = this.#product.journal!;
      if (step === 'done') this[Symbol.dispose]();
      if (step === 'done' || isWanted(step)) return step;
      this.letThrough();
      return undefined;
    };
    return until('a step', look, 15);
  }

  async runTo(step: StepName): Promise<void> {
    const reached = await this.runUntil((current) => current === step);
    if (reached !== step) throw new Error(`The update ended before ${step}: ${this.#product.journal?.cause?.message}`);
  }

  letThrough(): void {
    closeSync(openSync(this.#pipes[1], constants.O_RDONLY | constants.O_NONBLOCK));
  }

  async killWorker(): Promise<void> {
    const workers = () => this.#product.processes().filter(({ command }) => command.includes('worker.mjs'));
    // A child that has forked and not yet run its program looks like the worker, but has a later id.
    const { pid } = await until('a worker', () => workers()[0]);
    process.kill(pid, 'SIGKILL');
    await until('the worker to die', () => !workers().some((worker) => worker.pid === pid), 5);
  }

  #turn(): void {
    this.#pipes = [this.#pipes[1], this.#pipes[0]];
    linkSync(this.#pipes[0], `${this.#log}.next`);
    renameSync(`${this.#log}.next`, this.#log);
  }

  [Symbol.dispose](): void {
    if (!existsSync(this.#pipes[0])) return;
    rmSync(this.#log);
    for (const pipe of this.#pipes) {
      // Open for a while, for a writer that has found the pipe and not yet begun to wait.
      const reader = openSync(pipe, constants.O_RDONLY | constants.O_NONBLOCK);
      setTimeout(() => closeSync(reader), 1000).unref();
      rmSync(pipe);
    }
  }
}
