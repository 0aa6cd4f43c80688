import { OperationError } from '../../contracts/operations/operation-error.ts';
import { PROTOCOL_HEADER, type OperationReply } from '../../contracts/operations/wire.ts';

export interface OperationRequest {
  url: string;
  method: 'POST' | 'GET';
  version: number;
  input?: unknown;
  signal?: AbortSignal | undefined;
}

/** Sends one request and unwraps its envelope. */
export async function send(request: OperationRequest): Promise<unknown> {
  const { status, body } = await exchange(request);
  const reply = parseReply(body);
  if (reply === undefined) throw foreignAnswer(request.url, status);
  if (!reply.ok) throw new OperationError(reply.error.code, reply.error.message, { status });
  return reply.value;
}

async function exchange(request: OperationRequest): Promise<{ status: number; body: string }> {
  const { url, method, version, input, signal = null } = request;
  const json = JSON.stringify(input === undefined ? {} : input);
  const headers = { 'content-type': 'application/json', [PROTOCOL_HEADER]: String(version) };
  const query = method === 'GET' && input !== undefined ? `?input=${encodeURIComponent(json)}` : '';
  // Relative to the page, like the calls of newer hosts, which a proxy may serve under a sub-path.
  const target = `.${url}${query}`;
  try {
    const response = await fetch(target, { method, headers, signal, body: method === 'POST' ? json : null });
    return { status: response.status, body: await response.text() };
  } catch (cause) {
    signal?.throwIfAborted();
    throw new OperationError('unreachable', `DSH did not answer at ${url}. Check that it is running.`, {
      status: 0,
      cause,
    });
  }
}

function parseReply(body: string): OperationReply | undefined {
  try {
    const reply = JSON.parse(body) as OperationReply;
    const wellFormed = reply.ok ? 'value' in reply : typeof reply.error.code === 'string';
    return wellFormed ? reply : undefined;
  } catch {
    return undefined;
  }
}

/** With no route registered, the host answers with plain text, nothing, or the app's page and status 200. */
function foreignAnswer(url: string, status: number): OperationError {
  if (status === 401) return new OperationError('unauthorized', 'Sign in to DSH again.', { status });
  if (status === 403) return new OperationError('forbidden', 'DSH refused this page.', { status });
  return new OperationError(
    'not-served',
    `The plugin's host half does not answer at ${url}. It is disabled or out of date, or another plugin holds ` +
      'the route. Check the installed plugins and restart DSH.',
    { status },
  );
}
