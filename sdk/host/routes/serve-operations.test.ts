import { setTimeout as sleep } from 'node:timers/promises';
import * as Type from 'typebox';
import { describe, expect, test, vi } from 'vitest';
import { OperationError } from '../../contracts/operations/index.ts';
import { collectFaults, fakeTimeouts } from '../test-support/host-parts.ts';
import { echoApi, webHost } from './test-support/web-host.ts';

const at = (name) => `${echoApi.path}/${name}`;
const withOperation = (touch) => ({ ...echoApi, operations: { touch } });
const refusal = (status, code) => ({ status, body: { ok: false, error: { code } } });

/** A handler that tells when it has been called, and with which signal. */
function watched(work) {
  const { promise: called, resolve } = Promise.withResolvers();
  const touch = (_input, { signal }) => {
    resolve(signal);
    return work(signal);
  };
  return { called, touch };
}

describe('answers', () => {
  test('wraps the value in an uncached JSON envelope', async () => {
    const host = await webHost();
    await host.serve();
    const answer = await host.send(at('echo'), { body: '{"text":"<b>你好</b>\\r\\n"}' });
    expect(answer.body).toEqual({ ok: true, value: '<b>你好</b>\r\n' });
    expect(answer.headers).toMatchObject({ 'cache-control': 'no-store', 'x-content-type-options': 'nosniff' });
    expect((await host.send(at('touch'))).body).toEqual({ ok: true, value: null });
  });

  test('keeps each operation to its method', async () => {
    const host = await webHost();
    await host.serve();
    expect((await host.send(at('peek?input={"n":3}'), { method: 'GET' })).body.value).toBe(3);
    expect(await host.send(at('peek'))).toMatchObject({ status: 405, headers: { allow: 'GET' } });
    expect(await host.send(at('touch'), { method: 'GET' })).toMatchObject(refusal(405, 'method-not-allowed'));
  });

  test.each(['', 'nothing', 'constructor', '__proto__', 'echo/more'])('knows no operation "%s"', async (name) => {
    const host = await webHost();
    await host.serve();
    expect(await host.send(at(name))).toMatchObject(refusal(404, 'unknown-operation'));
  });

  test('uses the chosen status and repeats top-level fields', async () => {
    const host = await webHost();
    const output = Type.Object({ idle: Type.Boolean() });
    await host.serve(withOperation({ status: 202, topLevel: true, output }), { touch: () => ({ idle: true }) });
    const { status, body } = await host.send(at('touch'));
    expect([status, body]).toEqual([202, { idle: true, ok: true, value: { idle: true } }]);
  });

  test('passes on a deliberate refusal', async () => {
    const host = await webHost();
    await host.serve(echoApi, { touch: () => Promise.reject(new OperationError('dirty', 'Commit.', { status: 409 })) });
    const { status, body } = await host.send(at('touch'));
    expect([status, body]).toEqual([409, { ok: false, error: { code: 'dirty', message: 'Commit.' } }]);
  });

  test.each([
    ['throws', Type.Unknown(), () => Promise.reject(new Error('/home/secret'))],
    ['throws null', Type.Unknown(), () => Promise.reject(null)],
    ['breaks its output schema', Type.Number(), () => '/home/secret'],
    ['returns what JSON cannot hold', Type.Unknown(), () => 1n],
  ])('reports a handler that %s, and tells the caller nothing of it', async (_, output, touch) => {
    const faults = collectFaults();
    const host = await webHost();
    await host.serve(withOperation({ output }), { touch });
    const answer = await host.send(at('touch'));
    expect(answer).toMatchObject(refusal(500, 'internal'));
    expect(JSON.stringify(answer.body)).not.toMatch(/secret|\bat /);
    expect(faults).toHaveLength(1);
  });
});

describe('ending a call', () => {
  test('answers at the deadline and aborts the handler', async () => {
    const host = await webHost();
    const { called, touch } = watched((signal) => sleep(60_000, null, { signal }));
    await host.serve(withOperation({ timeoutMs: 200 }), { touch });
    expect(await host.send(at('touch'))).toMatchObject(refusal(504, 'timeout'));
    expect((await called).aborted).toBe(true);
  });

  test('counts a stalled body against the deadline, and runs no handler', async () => {
    const host = await webHost();
    const touch = vi.fn();
    await host.serve(withOperation({ timeoutMs: 20 }), { touch });
    const { outgoing, answer } = host.open(at('touch'));
    outgoing.write('{');
    expect(await answer).toMatchObject(refusal(504, 'timeout'));
    outgoing.end('}');
    await host.send(at('nothing'));
    expect(touch).not.toHaveBeenCalled();
  });

  test('aborts the handler, and blames nobody, when the caller goes away', async () => {
    const faults = collectFaults();
    const host = await webHost();
    const { called, touch } = watched((signal) => sleep(60_000, null, { signal }));
    await host.serve(echoApi, { touch });
    const [waiting, sending] = [host.open(at('touch')), host.open(at('echo'))];
    sending.outgoing.write('{"te');
    waiting.outgoing.end();
    const signal = await called;
    for (const { outgoing } of [sending, waiting]) outgoing.destroy();
    await Promise.allSettled([waiting.answer, sending.answer]);
    await expect.poll(() => signal.aborted).toBe(true);
    await host.send(at('status'));
    expect(faults).toEqual([]);
  });

  test('unload aborts a handler, whose caller learns why', async () => {
    const faults = collectFaults();
    const host = await webHost();
    const { called, touch } = watched((signal) => sleep(60_000, null, { signal }));
    const plugin = await host.serve(echoApi, { touch });
    const answer = host.send(at('touch'));
    await called;
    await plugin.dispose();
    expect(await answer).toMatchObject(refusal(503, 'unavailable'));
    expect(faults).toEqual([]);
  });

  test('unload waits for a handler that finishes its work, and sends its true answer', async () => {
    const host = await webHost();
    const order = [];
    const { called, touch } = watched(() => sleep(50).then(() => order.push('finished')));
    const plugin = await host.serve(echoApi, { touch });
    const answer = host.send(at('touch'));
    await called;
    await plugin.dispose();
    order.push('unloaded');
    expect(order).toEqual(['finished', 'unloaded']);
    expect((await answer).status).toBe(200);
  });

  test('unload gives up on a handler that hangs', async () => {
    const faults = collectFaults();
    const host = await webHost();
    const { called, touch } = watched(() => new Promise(() => {}));
    const plugin = await host.serve(echoApi, { touch });
    const answer = host.send(at('touch'));
    await called;
    fakeTimeouts();
    await Promise.all([plugin.dispose(), vi.advanceTimersByTimeAsync(3000)]);
    expect(await answer).toMatchObject(refusal(503, 'unavailable'));
    expect(faults).toEqual([expect.stringContaining('ignored its abort signal')]);
  });
});
