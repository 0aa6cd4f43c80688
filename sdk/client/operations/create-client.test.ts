import { expect, onTestFinished, test, vi } from 'vitest';
import { echoApi, webHost } from '../../host/routes/test-support/web-host.ts';
import { createClient, OperationError } from './index.ts';

/** A client on a page of `host`, where relative URLs lead to it. */
function clientOf(host, version = echoApi.version) {
  const realFetch = fetch;
  vi.stubGlobal('fetch', (url, init) => realFetch(new URL(url, `http://127.0.0.1:${host.port}`), init));
  onTestFinished(() => void vi.unstubAllGlobals());
  return createClient({ path: echoApi.path, version });
}

/** Another plugin on the same path, which records what it is asked. */
function stranger(host, status, body) {
  const asked = [];
  const handler = (request, response) => {
    asked.push(request.url);
    response.writeHead(status).end(body);
  };
  return { asked, remove: host.root.webServer.register({ kind: 'prefix', path: echoApi.path, handler }) };
}

test('calls each operation by its own method', async () => {
  const host = await webHost();
  await host.serve();
  const client = clientOf(host);
  expect(await client.call('echo', { text: 'a&b=好' })).toBe('a&b=好');
  expect(await client.call('peek', { n: 4, note: '#&+' })).toBe(4);
  expect(await client.call('status')).toBe('up');
});

test("rejects with the handler's code, message and status", async () => {
  const host = await webHost();
  await host.serve(echoApi, { touch: () => Promise.reject(new OperationError('busy', 'Wait.', { status: 409 })) });
  await expect(clientOf(host).call('touch')).rejects.toMatchObject({ code: 'busy', message: 'Wait.', status: 409 });
});

test('reads from an older host half but does not mutate through it', async () => {
  const host = await webHost();
  const touch = vi.fn();
  await host.serve(echoApi, { touch });
  const client = clientOf(host, 3);
  await expect(client.call('touch')).rejects.toMatchObject({ code: 'protocol-mismatch' });
  expect([await client.call('status'), await client.call('peek', { n: 1 })]).toEqual(['up', 1]);
  expect(touch).not.toHaveBeenCalled();
});

test('does not mutate through an older host half that was swapped in after the handshake', async () => {
  const host = await webHost();
  const current = await host.serve();
  const client = clientOf(host);
  await client.call('touch');
  await current.dispose();
  const touch = vi.fn();
  await host.serve({ ...echoApi, version: 1 }, { touch });
  await expect(client.call('touch')).rejects.toMatchObject({ code: 'protocol-mismatch', status: 409 });
  expect(touch).not.toHaveBeenCalled();
});

test.each([
  ['its own refusal', 404, '{"ok":false,"error":{"code":"unknown-endpoint","message":"?"}}', 'protocol-mismatch'],
  ['yes to everything', 200, '{"ok":true,"value":{"version":2}}', 'protocol-mismatch'],
  ["the app's page", 200, '<!doctype html>', 'not-served'],
  ['null', 200, 'null', 'not-served'],
  ["a newer host's login check", 401, 'unauthorized', 'unauthorized'],
])('sends only the handshake to a route that answers with %s, and recovers', async (_, status, body, code) => {
  const host = await webHost();
  const { asked, remove } = stranger(host, status, body);
  const client = clientOf(host);
  await expect(client.call('touch')).rejects.toMatchObject({ code });
  expect(asked).toEqual([`${echoApi.path}/_protocol`]);
  remove();
  await host.serve();
  expect(await client.call('status')).toBe('up');
});

test('stays under the sub-path that the page is served from', async () => {
  const asked = [];
  vi.stubGlobal('fetch', (url) => Promise.reject(asked.push(new URL(url, 'http://localhost/dsh/').pathname)));
  onTestFinished(() => void vi.unstubAllGlobals());
  await createClient(echoApi)
    .call('status')
    .catch(() => {});
  expect(asked).toEqual(['/dsh/api/plugins/echo/_protocol']);
});

test('tells an abort from a lost connection', async () => {
  const host = await webHost();
  host.root.webServer.register({ kind: 'prefix', path: echoApi.path, handler: ({ socket }) => void socket.destroy() });
  const client = clientOf(host);
  await expect(client.call('status', undefined, { signal: AbortSignal.abort('stop') })).rejects.toBe('stop');
  await expect(client.call('status')).rejects.toMatchObject({ code: 'unreachable', status: 0 });
});
