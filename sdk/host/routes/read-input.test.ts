import * as fc from 'fast-check';
import * as Type from 'typebox';
import { expect, test, vi } from 'vitest';
import { collectFaults } from '../test-support/host-parts.ts';
import { echoApi, webHost } from './test-support/web-host.ts';

const ECHO = `${echoApi.path}/echo`;
const MIB = 1024 * 1024;
const bodyOfSize = (bytes) => JSON.stringify({ text: 'x'.repeat(bytes - '{"text":""}'.length) });

test.each([
  ['a form', { headers: { 'content-type': 'application/x-www-form-urlencoded' } }, 415, 'application/json'],
  ['plain text', { headers: { 'content-type': 'text/plain' }, body: '{"text":""}' }, 415, 'application/json'],
  ['an untyped body', { headers: { 'content-type': undefined }, body: '{"text":""}' }, 415, 'application/json'],
  ['broken JSON', { body: '{"text":' }, 400, 'not JSON'],
  ['bytes that are not UTF-8', { body: Buffer.from('{"text":"\xff"}', 'latin1') }, 400, 'UTF-8'],
  ['a wrong type', { body: '{"text":1}' }, 400, 'input/text must be string'],
  ['a missing field', {}, 400, 'text'],
  ['deep nesting', { body: `{"text":"","a":${'['.repeat(400_000)}${']'.repeat(400_000)}}` }, 400, '128 levels'],
  ['one byte too many', { body: bodyOfSize(MIB + 1) }, 413, '1048576 bytes'],
  ['an oversize stream', { headers: { 'transfer-encoding': 'chunked' }, body: bodyOfSize(8 * MIB) }, 413, 'limit'],
])('refuses %s and says why', async (_, request, status, cause) => {
  const host = await webHost();
  const echo = vi.fn();
  await host.serve(echoApi, { echo });
  const answer = await host.send(ECHO, request);
  expect(answer.status).toBe(status);
  expect(answer.body.error.message).toContain(cause);
  expect(echo).not.toHaveBeenCalled();
  expect((await host.send(`${echoApi.path}/status`)).status).toBe(200);
});

test.each([
  ['a byte-order mark and CRLF', { body: '\uFEFF{\r\n"text": "好"\r\n}\r\n' }],
  ['a charset', { headers: { 'content-type': 'Application/JSON; charset=UTF-8' }, body: '{"text":"好"}' }],
  ['a body at the limit', { body: bodyOfSize(MIB) }],
])('accepts %s', async (_, request) => {
  const host = await webHost();
  await host.serve();
  expect((await host.send(ECHO, request)).body.value).toBe(JSON.parse(request.body.trim()).text);
});

test('accepts a POST with no body and no content type', async () => {
  const host = await webHost();
  await host.serve();
  expect((await host.send(`${echoApi.path}/touch`, { headers: { 'content-type': undefined } })).status).toBe(200);
});

test('generated requests each get an envelope, and only valid input reaches a handler', async () => {
  const faults = collectFaults();
  const host = await webHost();
  const input = Type.Object({ text: Type.String(), tags: Type.Optional(Type.Array(Type.Unknown())) });
  const operations = { echo: { input, output: Type.Unknown() }, peek: { method: 'GET', input, output: input } };
  await host.serve({ ...echoApi, operations }, { echo: (given) => given, peek: (given) => given });

  const valid = fc.record({ text: fc.string({ unit: 'binary' }), tags: fc.array(fc.jsonValue()) }).map(JSON.stringify);
  const damaged = fc.tuple(valid, fc.nat(), fc.uint8Array({ maxLength: 3 })).map(([json, offset, bytes]) => {
    const whole = Buffer.from(json);
    return Buffer.concat([
      whole.subarray(0, offset % whole.length),
      bytes,
      whole.subarray((offset % whole.length) + 1),
    ]);
  });
  const polluting = fc.constant('{"text":"","__proto__":{"polluted":1},"constructor":{"prototype":{"polluted":1}}}');
  const mostly = (usual, odd) => fc.oneof({ arbitrary: fc.constant(usual), weight: 5 }, odd);
  const requests = fc.record({
    method: mostly('POST', fc.constantFrom('GET', 'PUT', 'DELETE', 'OPTIONS')),
    name: mostly('echo', fc.oneof(fc.constant('peek'), fc.stringMatching(/^[\w%;=]{0,9}$/))),
    type: mostly('application/json', fc.string()),
    protocol: mostly(undefined, fc.string()),
    payload: fc.oneof(valid, damaged, fc.json(), fc.uint8Array(), polluting).map((payload) => Buffer.from(payload)),
  });

  const statuses = new Set();
  const property = fc.asyncProperty(requests, async ({ method, name, type, protocol, payload }) => {
    const query = method === 'GET' ? `?input=${payload.subarray(0, 3000).toString('hex').replace(/../g, '%$&')}` : '';
    const headers = { 'content-type': type, 'content-length': payload.length, 'x-dsh-kit-protocol': protocol };
    const { status, body } = await host.send(`${echoApi.path}/${name}${query}`, { method, headers, body: payload });
    statuses.add(status);
    const accepted = { ok: true, value: expect.objectContaining({ text: expect.any(String) }) };
    const refused = { ok: false, error: { code: expect.any(String), message: expect.stringMatching(/^.{1,2000}$/s) } };
    expect(body).toEqual(status === 200 ? accepted : refused);
  });
  await fc.assert(property, { seed: 7, numRuns: Number(process.env.DSH_KIT_FUZZ_RUNS ?? 400) });

  expect(statuses).toEqual(new Set([200, 400, 404, 405, 409, 415]));
  expect(faults).toEqual([]);
  expect({}.polluted).toBeUndefined();
});

test('refuses a list that repeats one item up to the body limit', async () => {
  const host = await webHost();
  const input = Type.Object({ ids: Type.Array(Type.Integer(), { uniqueItems: true }) });
  await host.serve({ ...echoApi, operations: { touch: { input } } });
  const body = JSON.stringify({ ids: Array.from({ length: 400_000 }, () => 1) });
  const answer = await host.send(`${echoApi.path}/touch`, { body });
  expect(answer.body.error).toEqual({ code: 'invalid-input', message: 'input/ids must not repeat an item' });
});
