import { setImmediate } from 'node:timers/promises';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import type { Check } from '../api.ts';
import { UpdateError } from '../state/cause.ts';
import { DEFAULT_SETTINGS } from '../state/settings.ts';
import { scratchFolder } from '../test-support/scratch.ts';
import { AutomaticChecks } from './automatic-checks.ts';

const HOUR = 3_600_000;

/** Starts DSH's side of the checks. `pass` jumps the wall clock and fires one timer, as waking a laptop does. */
async function startUp(stateDir: string) {
  let now = 1000 * HOUR;
  let wake = () => {};
  const sleep = (_: number, signal: AbortSignal) =>
    new Promise<void>((resolve) => {
      wake = resolve;
      signal.addEventListener('abort', wake);
    });
  const check = vi.fn(async (): Promise<Check['result']> => 'up-to-date');
  const checks = new AutomaticChecks(stateDir, DEFAULT_SETTINGS.checkEveryMs, check, { now: () => now, sleep });
  const unloaded = new AbortController();
  const running = checks.run(unloaded.signal);
  onTestFinished(() => {
    unloaded.abort();
    return running;
  });
  async function pass(ms: number): Promise<void> {
    now += ms;
    wake();
    await setImmediate();
  }
  await setImmediate();
  return { checks, check, pass };
}

describe('automatic checks', () => {
  it('are off at first, run at once when turned on, then every six hours, until turned off', async () => {
    const { checks, check, pass } = await startUp(scratchFolder());
    await pass(24 * HOUR);
    expect(check).toHaveBeenCalledTimes(0);

    checks.setEnabled(true);
    await setImmediate();
    await pass(6 * HOUR - 1);
    expect(check).toHaveBeenCalledTimes(1);
    await pass(1);
    expect(check).toHaveBeenCalledTimes(2);

    checks.setEnabled(false);
    await pass(24 * HOUR);
    expect(check).toHaveBeenCalledTimes(2);
  });

  it('persist, catch up at startup, and go on after a failure', async () => {
    const stateDir = scratchFolder();
    (await startUp(stateDir)).checks.setEnabled(true);
    const { checks, check, pass } = await startUp(stateDir);
    expect(check).toHaveBeenCalledTimes(1);

    check.mockRejectedValueOnce(new UpdateError('remote-unreachable', 'offline'));
    await pass(6 * HOUR);
    expect(checks.lastCheck).toMatchObject({ result: 'error', cause: { code: 'remote-unreachable' } });
    await pass(6 * HOUR);
    expect(checks.lastCheck?.result).toBe('up-to-date');
  });
});
