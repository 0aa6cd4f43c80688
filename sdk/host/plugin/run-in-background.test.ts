import { setImmediate, setTimeout as sleep } from 'node:timers/promises';
import { expect, test, vi } from 'vitest';
import { collectFaults, cordisRoot, fakeTimeouts } from '../test-support/host-parts.ts';
import { runInBackground } from './run-in-background.ts';

async function plainPlugin() {
  return (await cordisRoot()).plugin({ apply() {} });
}

test.each([
  ['rejects', () => Promise.reject(new Error('late'))],
  ['throws at once', () => JSON.parse('{')],
  ['rejects with a value that has no text', () => Promise.reject(Object.create(null))],
])('reports work that %s', async (_, work) => {
  const faults = collectFaults();
  runInBackground((await plainPlugin()).ctx, work);
  await expect.poll(() => faults).toEqual([expect.stringContaining('Background work failed')]);
});

test('unload aborts the work and waits for its cleanup, which is no fault', async () => {
  const faults = collectFaults();
  const plugin = await plainPlugin();
  const cleanUp = vi.fn();
  runInBackground(plugin.ctx, (signal) => sleep(60_000, null, { signal }).finally(() => sleep(10).then(cleanUp)));
  await setImmediate();
  await plugin.dispose();
  expect(cleanUp).toHaveBeenCalledOnce();
  expect(faults).toEqual([]);
});

test('unload gives up on work that ignores the signal', async () => {
  const faults = collectFaults();
  const plugin = await plainPlugin();
  runInBackground(plugin.ctx, () => new Promise(() => {}));
  await setImmediate();
  fakeTimeouts();
  await Promise.all([plugin.dispose(), vi.runAllTimersAsync()]);
  expect(faults).toEqual([expect.stringContaining('ignored its abort signal')]);
});

test('work that has returned still gets its abort, at stop or at unload, also after a restart', async () => {
  const plugin = await plainPlugin();
  const signals = [];
  const start = () => runInBackground(plugin.ctx, (signal) => signals.push(signal));
  const stopFirst = start();
  start();
  await setImmediate();
  await stopFirst();
  expect(signals.map(({ aborted }) => aborted)).toEqual([true, false]);
  await plugin.restart();
  start();
  await setImmediate();
  expect(signals.map(({ aborted }) => aborted)).toEqual([true, true, false]);
});

test('finished and stopped work does not pile up on the plugin', async () => {
  const plugin = await plainPlugin();
  runInBackground(plugin.ctx, () => {});
  const stop = runInBackground(plugin.ctx, (signal) => sleep(60_000, null, { signal }));
  expect(plugin.getEffects()).toHaveLength(3);
  await setImmediate();
  await stop();
  expect(plugin.getEffects()).toHaveLength(1);
});

test('starts nothing after unload', async () => {
  const plugin = await plainPlugin();
  await plugin.dispose();
  const work = vi.fn();
  await runInBackground(plugin.ctx, work)();
  await setImmediate();
  expect(work).not.toHaveBeenCalled();
});
