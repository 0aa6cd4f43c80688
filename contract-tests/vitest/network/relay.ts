import { pathToFileURL } from 'node:url';
import { kitPath } from '../../../sdk/tooling/kit-paths.ts';
import { serveOnLoopback } from '../../model/loopback-server.ts';
import type { MockNetwork } from './network.ts';
import { readHead, RELAY_VARIABLE, type RequestHead, writeHead } from './protocol.ts';

const REDIRECT = 'dist/contract-tests/vitest/network/redirect.entry.js';

export interface Relay extends AsyncDisposable {
  /** The environment, with what makes a host send its outside calls here. */
  env: Record<string, string>;
}

async function relay(network: MockNetwork, envelope: Request): Promise<Response | undefined> {
  const head = readHead<RequestHead>(envelope);
  if (!head) return undefined;
  const sent = await envelope.arrayBuffer();
  const response = await network.answer(new Request(head.url, { ...head, body: sent.byteLength > 0 ? sent : null }));
  if (response.type === 'error') return undefined;
  const { status, statusText, headers, body } = response;
  return new Response(body, { headers: writeHead({ status, statusText, headers: [...headers], hasBody: !!body }) });
}

export async function startRelay(network: MockNetwork, env: Record<string, string> = {}): Promise<Relay> {
  const server = await serveOnLoopback((envelope) => relay(network, envelope));
  const preload = `--import=${pathToFileURL(kitPath(REDIRECT)).href}`;
  return {
    ...server,
    env: { ...env, [RELAY_VARIABLE]: server.url, NODE_OPTIONS: `${env.NODE_OPTIONS ?? ''} ${preload}`.trim() },
  };
}
