import * as Type from 'typebox';
import { describe, expect, test, vi } from 'vitest';
import { collectFaults, cordisRoot, fakeTimeouts } from '../test-support/host-parts.ts';
import { configSchema } from './config-schema.ts';
import { definePlugin } from './define-plugin.ts';

const never = () => new Promise(() => {});

test('honours the disposer of a plain function, which Cordis alone drops', async () => {
  const root = await cordisRoot();
  const dispose = vi.fn();
  function apply() {
    return dispose;
  }
  await (await root.plugin({ apply })).dispose();
  expect(dispose).not.toHaveBeenCalled();
  await (await root.plugin(definePlugin({ name: 'p', apply }))).dispose();
  expect(dispose).toHaveBeenCalledOnce();
});

test('honours the disposer of an apply that is still running at unload', async () => {
  const root = await cordisRoot();
  const [entered, result] = [Promise.withResolvers(), Promise.withResolvers()];
  const dispose = vi.fn();
  const apply = () => {
    entered.resolve();
    return result.promise;
  };
  const fiber = root.plugin(definePlugin({ name: 'p', apply }));
  await entered.promise;
  const unloaded = fiber.dispose();
  result.resolve(dispose);
  await unloaded;
  expect(dispose).toHaveBeenCalledOnce();
});

test('waits for required services and follows optional ones', async () => {
  const root = await cordisRoot();
  const seen = [];
  const apply = (ctx) => {
    seen.push([ctx.needed, ctx.get('extra')]);
    ctx.inject(['extra'], (child) => void seen.push([child.needed, child.extra]));
  };
  await root.plugin(definePlugin({ name: 'p', inject: ['needed'], apply }));
  expect(seen).toEqual([]);
  root.provide('needed', 1);
  await expect.poll(() => seen).toEqual([[1, undefined]]);
  root.provide('extra', 2);
  await expect.poll(() => seen.at(-1)).toEqual([1, 2]);
});

test('a service that it provides reaches other plugins', async () => {
  const root = await cordisRoot();
  const fiber = await root.plugin(definePlugin({ name: 'p', apply: (ctx) => void ctx.provide('clock', 7) }));
  expect(root.get('clock')).toBe(7);
  await fiber.dispose();
  expect(root.get('clock')).toBeUndefined();
});

test('rolls back and reports an apply that throws', async () => {
  const faults = collectFaults();
  const root = await cordisRoot();
  const undo = vi.fn();
  const apply = (ctx) => {
    ctx.effect(() => undo);
    throw new Error('no luck');
  };
  await root.plugin(definePlugin({ name: 'p', apply }));
  expect(undo).toHaveBeenCalledOnce();
  expect(faults).toEqual(['Plugin p failed to start: no luck']);
});

test('stops waiting for an apply that hangs, and still runs its late disposer', async () => {
  const faults = collectFaults();
  const root = await cordisRoot();
  fakeTimeouts();
  const late = Promise.withResolvers();
  await Promise.all([root.plugin(definePlugin({ name: 'p', apply: () => late.promise })), vi.runAllTimersAsync()]);
  expect(faults).toEqual(['Plugin p failed to start: it was still running after 30000 ms']);
  const dispose = vi.fn();
  late.resolve(dispose);
  await vi.runAllTimersAsync();
  expect(dispose).toHaveBeenCalledOnce();
});

test.each([
  ['hangs', never],
  ['throws', () => JSON.parse('{')],
])('finishes unloading when the disposer %s', async (_, dispose) => {
  const faults = collectFaults();
  const root = await cordisRoot();
  const fiber = await root.plugin(definePlugin({ name: 'p', apply: () => dispose }));
  fakeTimeouts();
  await Promise.all([fiber.dispose(), vi.runAllTimersAsync()]);
  expect(faults).toEqual([expect.stringContaining('The disposer of plugin p failed')]);
});

describe('config', () => {
  const Config = configSchema(
    Type.Object({
      greeting: Type.String({ default: 'Hello' }),
      mode: Type.Optional(Type.Enum(['fast', 'safe'])),
      retry: Type.Object({ times: Type.Integer({ default: 3 }) }, { default: {} }),
      remotes: Type.Array(Type.Object({ branch: Type.String({ default: 'main' }) }), { default: [] }),
    }),
  );
  const defaults = { greeting: 'Hello', retry: { times: 3 }, remotes: [] };

  async function configSeenFor(given) {
    const apply = vi.fn();
    await (await cordisRoot()).plugin(definePlugin({ name: 'p', Config, apply }), given);
    return apply.mock.calls[0]?.[1];
  }

  test.each([undefined, null, {}])('fills in every default for %s', async (given) => {
    expect(await configSeenFor(given)).toStrictEqual(defaults);
  });

  test('keeps what is given, and leaves that object unchanged', async () => {
    const given = Object.freeze({ greeting: '', remotes: [Object.freeze({})] });
    expect(await configSeenFor(given)).toEqual({ ...defaults, greeting: '', remotes: [{ branch: 'main' }] });
  });

  test('does not start with wrong fields, and reports each', async () => {
    const faults = collectFaults();
    expect(await configSeenFor({ mode: 'slow', retry: { times: '3' } })).toBeUndefined();
    expect(faults.join()).toMatch(/config\/mode must be one of "fast", "safe".*config\/retry\/times must be integer/);
  });

  test('is validated by Cordis itself as the export of a plain plugin', async () => {
    const root = await cordisRoot();
    const start = async () => await root.plugin({ Config, apply() {} }, { mode: 'slow' });
    await expect(start()).rejects.toThrow('config/mode must be one of');
  });
});
