import { setImmediate } from 'node:timers/promises';
import { expect, test, vi } from 'vitest';
import { collectFaults, cordisRoot, fakeTimeouts, importHostPart } from '../test-support/host-parts.ts';
import { claimRoute } from './claim-route.ts';
import { serveOperations } from './serve-operations.ts';
import { echoApi, echoHandlers, webHost } from './test-support/web-host.ts';

const STATUS = `${echoApi.path}/status`;
const theirs = (kind, path) => ({ kind, path, handler: (_request, response) => void response.end('theirs') });

test('the route ends with the plugin and can be served again', async () => {
  const host = await webHost();
  await (await host.serve()).dispose();
  expect((await host.send(STATUS)).body).toBe('not found');
  await host.serve();
  expect((await host.send(STATUS)).body.value).toBe('up');
});

test.each([
  ['the same prefix', theirs('prefix', echoApi.path), echoApi.path],
  ['one operation, exactly', theirs('exact', STATUS), echoApi.path],
  ['a shorter prefix', theirs('prefix', echoApi.path), `${echoApi.path}/v2`],
])('leaves alone another plugin that holds %s', async (_, route, path) => {
  const host = await webHost();
  host.root.webServer.register(route);
  const onConflict = vi.fn();
  const plugin = await host.serve({ ...echoApi, path }, {}, { onConflict });
  expect(onConflict.mock.calls[0][0].message).toContain(`${path} is not served: another plugin holds ${route.path}.`);
  expect((await host.send(`${path}/status`)).body).toBe('theirs');
  await plugin.dispose();
  expect((await host.send(`${path}/status`)).body).toBe('theirs');
});

test.each([STATUS, `${echoApi.path}/download`])(
  'leaves alone %s, a Fetch route of a stand-in for a newer host',
  async (path) => {
    const host = await webHost({ connection: { fetchRoutes: new Map([[path, {}]]) } });
    const onConflict = vi.fn();
    await host.serve(echoApi, {}, { onConflict });
    expect(onConflict.mock.calls[0][0].message).toContain(`another plugin holds ${path}`);
    expect(host.root.webServer.prefixes.has(echoApi.path)).toBe(false);
  },
);

test('a conflict is reported by default', async () => {
  const faults = collectFaults();
  const host = await webHost();
  await host.serve();
  await host.serve();
  expect(faults).toEqual([expect.stringContaining('another plugin holds /api/plugins/echo')]);
});

test('neighbours are no conflict', async () => {
  const host = await webHost();
  host.root.webServer.register(theirs('prefix', '/api/plugins/ech'));
  host.root.webServer.register(theirs('exact', `${echoApi.path}/download`));
  await host.serve();
  expect((await host.send(STATUS)).body.value).toBe('up');
  expect((await host.send(`${echoApi.path}/download`)).body).toBe('theirs');
});

test("the host's own disposer removes a successor, which is why ours checks", async () => {
  const host = await webHost();
  const stale = host.root.webServer.register(theirs('prefix', echoApi.path));
  stale();
  host.root.webServer.register(theirs('prefix', echoApi.path));
  stale();
  expect((await host.send(STATUS)).body).toBe('not found');
});

test('unload spares a successor that took the path by force', async () => {
  const host = await webHost();
  const plugin = await host.serve();
  host.root.webServer.prefixes.set(echoApi.path, theirs('prefix', echoApi.path));
  await plugin.dispose();
  expect((await host.send(STATUS)).body).toBe('theirs');
});

test('releases once on a stand-in server whose tables are hidden', () => {
  const unregister = vi.fn();
  const release = claimRoute({ register: () => unregister }, theirs('prefix', '/x'), ['/x/a']);
  release();
  release();
  expect(unregister).toHaveBeenCalledOnce();
});

test('starts without a web server, and serves only once the host can check callers', async () => {
  const root = await cordisRoot();
  await root.plugin({ apply: (ctx) => serveOperations(ctx, echoApi, echoHandlers) });
  await root.plugin((await importHostPart('dsh-host-webserver')).default, { host: '127.0.0.1', port: 0 });
  await setImmediate();
  expect(root.webServer.prefixes.has(echoApi.path)).toBe(false);
  await root.plugin({ ...(await importHostPart('dsh-client-connection')) }, {});
  await expect.poll(() => root.webServer.prefixes.has(echoApi.path)).toBe(true);
});

const HOST_PATHS = ['/api', '/api/plugins', '/api/session.create', '/plugins', '/plugins/x', '/plugins/@scope/x'];

test.each([...HOST_PATHS, '/assets', '/', '/x/', 'x', '/a b', '/x/../api', '/x?y'])('refuses the path %s', (path) => {
  expect(() => serveOperations({}, { ...echoApi, path }, echoHandlers)).toThrow(`Cannot serve "${path}"`);
});

test.each(['_protocol', 'a/b', ''])('refuses the operation name "%s"', (name) => {
  expect(() => serveOperations({}, { ...echoApi, operations: { [name]: {} } }, {})).toThrow('Rename operation');
});

test.each([0, Infinity, 2 ** 31, Number.NaN])(
  'refuses a timeout of %d ms, which would end every call at once',
  (timeoutMs) => {
    const api = { ...echoApi, operations: { touch: { timeoutMs } } };
    expect(() => serveOperations({}, api, echoHandlers)).toThrow('Give operation "touch" a timeoutMs');
  },
);

test('refuses a declaration that lacks a handler', () => {
  expect(() => serveOperations({}, echoApi, { echo() {} })).toThrow('Add a handler for operation "peek"');
});

test('serves in the end beside a plugin that never finishes loading', async () => {
  const host = await webHost();
  host.root.provide('loader', { await: () => new Promise(() => {}) });
  fakeTimeouts();
  await host.serve();
  expect((await host.send(STATUS)).body).toBe('not found');
  await vi.advanceTimersByTimeAsync(10_000);
  expect((await host.send(STATUS)).body.value).toBe('up');
});

test('claims nothing if it is unloaded while the others load', async () => {
  const faults = collectFaults();
  const host = await webHost();
  const loading = Promise.withResolvers();
  host.root.provide('loader', { await: () => loading.promise });
  await (await host.serve()).dispose();
  loading.resolve();
  expect((await host.send(STATUS)).body).toBe('not found');
  expect(faults).toEqual([]);
});
