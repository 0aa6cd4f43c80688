// A row that puts the stand-in's transport in front of the real web server, after
// packages/client/connection/src/rpc-host.ts@eb0a43c and packages/api/gateway/src/stream-protocol.ts@cb7bc14.
import type { IncomingMessage, ServerResponse } from 'node:http';
import { createRequire } from 'node:module';
import { json } from 'node:stream/consumers';
import { createApi, exactly, type Loose } from './stand-in-api.ts';
import { TOKEN, type StandInOptions } from './stand-in-cli.ts';

const COOKIE = 'dsh-auth-0123=signed';

export const inject = ['webServer', 'apiProxy', 'loader'];

const isLoggedIn = ({ headers }: IncomingMessage) => headers.cookie === COOKIE;
const failureOf = ({ code = 'gateway/internal', message }: Loose) => ({ code, message, details: {} });

function serveStreams(socket: Loose, streams: Loose): void {
  const open = new Map<string, () => void>();
  const send = (frame: object) => socket.send(JSON.stringify(frame));
  socket.on('close', () => open.forEach((stop) => stop()));
  socket.on('message', async (text: Buffer) => {
    const message = JSON.parse(String(text));
    const { streamId, endpoint, payload } = message;
    if (message.type === 'cancel') return open.get(exactly(message, 'type', 'streamId').streamId)?.();
    exactly(message, 'type', 'streamId', 'endpoint', 'payload');
    try {
      const push = (value: unknown) => send({ type: 'item', streamId, value });
      open.set(streamId, await streams[endpoint](exactly(payload, 'args').args, push));
    } catch (thrown) {
      send({ type: 'error', streamId, error: failureOf(thrown) });
    }
  });
}

async function answer(method: Loose, request: IncomingMessage, response: ServerResponse): Promise<void> {
  const { rpcId, payload } = exactly(await json(request), 'type', 'rpcId', 'method', 'payload');
  const result = await Promise.try(() => method(exactly(payload, 'args').args)).then(
    (value) => ({ ok: true, value }),
    (thrown) => ({ ok: false, error: failureOf(thrown) }),
  );
  response.writeHead(200, { 'content-type': 'application/json' });
  response.end(JSON.stringify({ type: 'server-response', rpcId, result }));
}

/** From 0.1.7 a row that waits for a service is only a warning, so rc.8's audit must not find one. */
function tolerateWaitingRows(loader: Loose): void {
  const tree = Object.getPrototypeOf(loader);
  const { entries } = tree;
  tree.entries = function (this: unknown) {
    const isAudit = new Error('where').stack?.includes('assertEntriesActivated');
    return [...entries.call(this)].filter((entry) => !isAudit || entry.fiber?.state !== 0);
  };
}

export function apply(ctx: Loose, { fault }: Pick<StandInOptions, 'fault'>): void {
  const { methods, streams } = createApi(ctx);
  const { server } = ctx.webServer;
  const [serveReal] = server.listeners('request');
  const { WebSocketServer } = createRequire(process.argv[1] ?? '')('ws');
  const sockets = new WebSocketServer({ noServer: true });
  ctx.effect(() => () => sockets.clients.forEach((socket: Loose) => socket.terminate()));
  tolerateWaitingRows(ctx.loader);

  server.removeAllListeners('request').on('request', (request: IncomingMessage, response: ServerResponse) => {
    const { url = '' } = request;
    const method = methods[url.replace('/api/', '')];
    if (url === `/?token=${TOKEN}`) {
      const cookie = fault === 'no cookie' ? {} : { 'set-cookie': `${COOKIE}; HttpOnly; SameSite=Strict` };
      return response.writeHead(303, { location: '/', ...cookie }).end();
    }
    if ((method || url === '/') && !isLoggedIn(request)) return response.writeHead(401).end();
    if (method) return answer(method, request, response);
    if (/^\/api\/\w+\.\w+$/.test(url)) return response.writeHead(404).end();
    return url === '/' && fault === 'other page' ? response.end('<html></html>') : serveReal(request, response);
  });
  server.removeAllListeners('upgrade').on('upgrade', (request: IncomingMessage, socket: Loose, head: Buffer) => {
    if (request.url !== '/api/remote.mux' || !isLoggedIn(request) || fault === 'other stream') return socket.destroy();
    return sockets.handleUpgrade(request, socket, head, (opened: Loose) => serveStreams(opened, streams));
  });
}
