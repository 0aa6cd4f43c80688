import { request } from 'node:http';
import type { Route } from '../../harness/probe/protocol.ts';
import type { TestHost } from '../../harness/test-host.ts';

/** A guard answers at once. A handler that is still at work by then has let the request in. */
const ANSWER_LIMIT_MS = 5000;
/** Only ever a header value: the connection goes to the test host. */
const FOREIGN_NAME = 'foreign.invalid';

export const FOREIGN_HEADERS = {
  Origin: { origin: `http://${FOREIGN_NAME}` },
  // A page that has rebound its name to 127.0.0.1 is same-origin with that name.
  Host: { host: FOREIGN_NAME, origin: `http://${FOREIGN_NAME}` },
};

/** Browsers add this to a request from another site, but not to a WebSocket handshake. */
export const CROSS_SITE = { 'sec-fetch-site': 'cross-site' };

const UPGRADE_HEADERS = {
  connection: 'Upgrade',
  upgrade: 'websocket',
  'sec-websocket-version': '13',
  'sec-websocket-key': Buffer.alloc(16).toString('base64'),
};

export type Method = 'GET' | 'POST' | 'PUT' | 'DELETE';

export type Answer = number | 'dropped' | 'silent';

/** Sends one request with headers that `fetch` does not let a caller set, and gives its status. */
export function askRoute(
  host: TestHost,
  route: Route,
  method: Method,
  headers: Record<string, string>,
  limitMs = ANSWER_LIMIT_MS,
): Promise<Answer> {
  const kindHeaders = route.kind === 'upgrade' ? UPGRADE_HEADERS : { 'content-type': 'application/json' };
  return new Promise((resolve) => {
    const outgoing = request(host.url, {
      path: new URL(`${host.url}/${route.path.replace(/^\//, '')}`).pathname,
      method,
      headers: { ...host.loginHeaders, ...kindHeaders, ...headers },
      agent: false,
      timeout: limitMs,
    });
    const finish = (answer: Answer): void => {
      resolve(answer);
      outgoing.destroy();
    };
    outgoing.on('response', (response) => finish(response.statusCode ?? 'dropped'));
    outgoing.on('upgrade', (_response, socket) => {
      socket.destroy();
      finish(101);
    });
    outgoing.on('timeout', () => finish('silent'));
    outgoing.on('error', () => finish('dropped'));
    outgoing.end(method === 'POST' || method === 'PUT' ? '{}' : undefined);
  });
}
