import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { errorMessage } from '../../sdk/contracts/error-message.ts';

export interface LoopbackServer extends AsyncDisposable {
  url: string;
}

/** Undefined answers 404. */
export type Responder = (request: Request) => Promise<Response | undefined>;

async function relay(respond: Responder, incoming: IncomingMessage, outgoing: ServerResponse): Promise<void> {
  const body = await buffer(incoming);
  const request = new Request(new URL(incoming.url ?? '/', `http://${incoming.headers.host}`), {
    method: incoming.method,
    headers: Object.entries(incoming.headers).map(([name, value]): [string, string] => [name, String(value)]),
    body: body.length > 0 ? body : undefined,
  });
  const response = (await respond(request)) ?? new Response('No handler matches this request.', { status: 404 });
  outgoing.writeHead(response.status, [...response.headers].flat());
  await pipeline(response.body ?? [], outgoing);
}

/** Serves Fetch-style responses on a free loopback port, for a process that msw cannot intercept. */
export async function serveOnLoopback(respond: Responder): Promise<LoopbackServer> {
  const server = createServer((incoming, outgoing) => {
    relay(respond, incoming, outgoing).catch((thrown: unknown) => {
      // Once the headers are out, this is the host hanging up on a stream.
      if (outgoing.headersSent) outgoing.destroy();
      else outgoing.writeHead(500).end(errorMessage(thrown));
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    async [Symbol.asyncDispose](): Promise<void> {
      const closed = once(server.close(), 'close');
      server.closeAllConnections();
      await closed;
    },
  };
}
