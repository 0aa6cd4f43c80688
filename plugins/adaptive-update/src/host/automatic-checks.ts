import { setTimeout } from 'node:timers/promises';
import type { Check } from '../api.ts';
import { causeOf } from '../state/cause.ts';
import { statePaths } from '../state/paths.ts';
import { readStored, writeStored } from '../state/stored.ts';

export interface Clock {
  now(): number;
  sleep(ms: number, signal: AbortSignal): Promise<void>;
}

const SYSTEM_CLOCK: Clock = {
  now: Date.now,
  sleep: (ms, signal) => setTimeout(ms, undefined, { signal, ref: false }),
};

/** Timers stand still while a laptop sleeps, so the wall clock is read again this often. */
const LONGEST_SLEEP_MS = 60_000;

type Checker = (signal: AbortSignal) => Promise<Check['result']>;

/** The stored preference, and the checks that it asks for: at startup, when turned on, and at each interval. */
export class AutomaticChecks {
  lastCheck: Check | undefined;
  readonly #file: string;
  readonly #intervalMs: number;
  readonly #check: Checker;
  readonly #clock: Clock;
  #dueAt = 0;
  #wake = new AbortController();

  constructor(stateDir: string, intervalMs: number, check: Checker, clock = SYSTEM_CLOCK) {
    this.#file = statePaths(stateDir).preference;
    this.#intervalMs = intervalMs;
    this.#check = check;
    this.#clock = clock;
  }

  get enabled(): boolean {
    return readStored<{ automatic: boolean }>(this.#file)?.automatic === true;
  }

  setEnabled(automatic: boolean): void {
    if (automatic === this.enabled) return;
    writeStored(this.#file, { automatic });
    this.#dueAt = 0;
    this.#wake.abort();
  }

  async run(signal: AbortSignal): Promise<void> {
    signal.addEventListener('abort', () => this.#wake.abort());
    while (!signal.aborted) {
      // Turning the preference off also ends a check that is under way.
      this.#wake = new AbortController();
      const woken = this.#wake.signal;
      if (this.#clock.now() >= this.#dueAt) {
        this.#dueAt = this.#clock.now() + this.#intervalMs;
        await this.#checkIfEnabled(woken);
      }
      const remaining = Math.max(0, this.#dueAt - this.#clock.now());
      await this.#clock.sleep(Math.min(remaining, LONGEST_SLEEP_MS), woken).catch(() => undefined);
    }
  }

  async #checkIfEnabled(signal: AbortSignal): Promise<void> {
    const at = this.#clock.now();
    try {
      if (this.enabled) this.lastCheck = { at, result: await this.#check(signal) };
    } catch (error) {
      const cause = causeOf(error);
      if (!signal.aborted && cause.code !== 'already-running') this.lastCheck = { at, result: 'error', cause };
    }
  }
}
