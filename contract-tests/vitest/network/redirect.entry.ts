// Loaded through NODE_OPTIONS, in front of a host whose outside HTTP calls a test answers.
import { PROBE_SETTINGS_VARIABLE } from '../../harness/probe/protocol.ts';
import { readHead, RELAY_VARIABLE, type ResponseHead, writeHead } from './protocol.ts';

const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

async function askRelay(relay: string, request: Request): Promise<Response> {
  const { url, method, headers } = request;
  const answer = await fetch(relay, {
    method: 'POST',
    headers: writeHead({ url, method, headers: [...headers] }),
    body: await request.arrayBuffer(),
  });
  const head = readHead<ResponseHead>(answer);
  return head ? new Response(head.hasBody ? answer.body : null, head) : Response.error();
}

async function redirectOutsideCalls(relay: string): Promise<void> {
  const [{ http }, { setupServer }] = await Promise.all([import('msw/http'), import('msw/node')]);
  const outside = http.all(
    ({ request }) => !LOOPBACK.test(new URL(request.url).hostname),
    ({ request }) => askRelay(relay, request),
  );
  setupServer(outside).listen({ onUnhandledFrame: 'bypass' });
}

const relay = process.env[RELAY_VARIABLE];
// `dsh plugin add` and the host's children get the same environment, and have no probe.
if (relay && process.env[PROBE_SETTINGS_VARIABLE]) await redirectOutsideCalls(relay);
