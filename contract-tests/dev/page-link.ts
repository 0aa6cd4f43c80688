import { randomUUID } from 'node:crypto';
import { serveOnLoopback } from '../model/loopback-server.ts';

/** `restart`: the page must load again. `client`: it must, if it never got as far as to follow changes itself. */
type Notice = 'restart' | 'client';

/** The line between `dev` and the pages that are open on its host. */
export interface PageLink extends AsyncDisposable {
  /** To be run first in each page. */
  script: string;
  notify(notice: Notice): void;
}

/** Runs in the browser, from its source text. */
function connect(address: string): void {
  const report = (parts: unknown[]): void => {
    const text = parts.map((part) => (part instanceof Error ? (part.stack ?? part.message) : String(part))).join(' ');
    navigator.sendBeacon(`${address}/error`, text.slice(0, 10_000));
  };
  addEventListener('error', (event) => report([event.error ?? event.message]));
  addEventListener('unhandledrejection', (event) => report([event.reason]));
  const browserConsole = globalThis.console;
  const print = browserConsole.error;
  browserConsole.error = (...parts: unknown[]): void => {
    print(...parts);
    report(parts);
  };
  new EventSource(address).addEventListener('message', ({ data }) => {
    if (data === 'restart' || !document.querySelector('[data-slot="root"]')) location.reload();
  });
}

export async function startPageLink(onError: (text: string) => Promise<void>): Promise<PageLink> {
  // Any site can post to loopback, but only the host's own pages know this path.
  const path = `/${randomUUID()}`;
  let next = Promise.withResolvers<Notice>();
  const server = await serveOnLoopback(async (request) => {
    const { pathname } = new URL(request.url);
    if (pathname === `${path}/error`) {
      await onError(await request.text());
      return new Response(null, { status: 204 });
    }
    if (pathname !== path) return undefined;
    const headers = { 'content-type': 'text/event-stream', 'access-control-allow-origin': '*' };
    return new Response(`retry: 50\ndata: ${await next.promise}\n\n`, { headers });
  });
  return {
    script: `(${connect.toString()})(${JSON.stringify(server.url + path)})`,
    notify(notice): void {
      next.resolve(notice);
      next = Promise.withResolvers();
    },
    [Symbol.asyncDispose]: () => server[Symbol.asyncDispose](),
  };
}
