import { describe, expect, test, vi } from 'vitest';
import { collectFaults } from '../test-support/host-parts.ts';
import { assertLoopback } from './guard.ts';
import { echoApi, webHost } from './test-support/web-host.ts';

const TOUCH = `${echoApi.path}/touch`;

test("on 0.1.0-rc.8, refuses exactly what the host's own API refuses", async () => {
  const host = await webHost({ trustedHosts: ['Lan.test', 'one.test:8080', 'web.test:80'] });
  await host.serve();
  const names = ['localhost:1', 'LOCALHOST', '127.0.0.9', '[::1]:1', '127.other.test', '127.0.0.1.other.test', 'a b'];
  const trusted = ['lan.test:7', 'one.test:8080', 'one.test:8081', 'one.test', 'web.test', 'web.test:81'];
  const statuses = new Set();
  for (const name of [...names, ...trusted]) {
    for (const origin of [undefined, `http://${name}`, 'http://localhost:2', 'https://other.test', 'null']) {
      for (const site of [undefined, 'same-origin', 'cross-site']) {
        const headers = { host: name, origin, 'sec-fetch-site': site };
        const [ours, own] = await Promise.all([host.send(TOUCH, { headers }), host.send('/api/none', { headers })]);
        expect(ours.status, JSON.stringify(headers)).toBe(own.status === 403 ? 403 : 200);
        statuses.add(ours.status);
      }
    }
  }
  expect(statuses).toEqual(new Set([200, 403]));
});

// Stand-ins for packages/client/connection/src/rpc-host.ts of deepseek-ai/deepseek-harness. They have only the
// members of their generation, and use `this`, as the originals do.
const login = {
  trustedHosts: [],
  judge({ headers }) {
    if (headers.origin !== undefined) return 403;
    return headers.cookie === undefined ? 401 : undefined;
  },
};
const rejecting = {
  requestRejection(request) {
    return this.judge(request);
  },
};
const admitting = (peerOf) => ({
  admit(request) {
    const rejection = this.judge(request);
    return rejection === undefined ? { peer: peerOf(request.headers.cookie) } : { rejection };
  },
});
const withPrincipals = admitting((kind) => ({ principal: { kind } }));

describe.each([
  ['0.1.2', { ...login, ...rejecting }, 200],
  ['0.1.7', { ...login, ...rejecting, ...admitting(() => ({})) }, 200],
  ['late 0.2.x', { ...login, ...rejecting, ...withPrincipals }, 403],
  ['hosts after 0.2.2-rc.2', { ...login, ...withPrincipals }, 403],
])('on a stand-in for %s', (_, connection, guestStatus) => {
  test("follows the host's verdict and admits only the owner", async () => {
    const host = await webHost({ connection });
    const touch = vi.fn();
    await host.serve(echoApi, { touch });
    const send = (headers) => host.send(TOUCH, { headers });
    expect(await send({})).toMatchObject({ status: 401, body: { error: { code: 'unauthorized' } } });
    expect((await send({ cookie: 'owner', origin: 'https://other.test' })).status).toBe(403);
    expect((await host.send(`${echoApi.path}/_protocol`)).status).toBe(401);
    expect(touch).not.toHaveBeenCalled();
    expect((await send({ cookie: 'owner' })).status).toBe(200);
    expect((await send({ cookie: 'guest' })).status).toBe(guestStatus);
  });
});

test.each([
  ['cannot decide', () => ({ rejection: 503 }), 503],
  ['gives an unknown shape', () => ({ allowed: true }), 500],
  ['throws', () => JSON.parse('{'), 500],
])('fails closed when a stand-in host %s', async (_, admit, status) => {
  collectFaults();
  const host = await webHost({ connection: { admit } });
  await host.serve();
  expect((await host.send(TOUCH)).status).toBe(status);
});

test('a loopback-only route refuses trusted names and proxies', async () => {
  const host = await webHost({ trustedHosts: ['lan.test'] });
  await host.serve({ ...echoApi, loopbackOnly: true });
  expect((await host.send(TOUCH)).status).toBe(200);
  expect((await host.send(TOUCH, { headers: { host: 'lan.test' } })).status).toBe(403);
  expect((await host.send(TOUCH, { headers: { 'x-forwarded-for': '192.0.2.1' } })).status).toBe(403);
});

test('a loopback-only route judges the socket, whatever Host claims', () => {
  const from = (remoteAddress) => () => assertLoopback({ socket: { remoteAddress }, headers: { host: 'localhost' } });
  for (const address of ['127.0.0.1', '::1', '::ffff:127.0.0.1']) expect(from(address)).not.toThrow();
  for (const address of ['192.0.2.1', '::ffff:192.0.2.1', undefined]) expect(from(address)).toThrow('only on the');
});
