import { HostRefusal } from '../host-failure.ts';

type RpcResult = { ok: true; value: unknown } | { ok: false; error: { code: string; message: string } };

export async function postJson(url: URL, body: object, headers: Record<string, string> = {}): Promise<unknown> {
  const response = await fetch(url, {
    method: 'POST',
    // A kept connection can be closed by the host while this process is busy, which fails the next call on it.
    headers: { ...headers, 'content-type': 'application/json', connection: 'close' },
    body: JSON.stringify(body),
  });
  const text = await response.text();
  const isJson = response.headers.get('content-type')?.includes('json');
  if (!response.ok || !isJson)
    throw new HostRefusal(`${url.pathname} answered ${response.status}: ${text.slice(0, 500)}`);
  return JSON.parse(text);
}

/** The request envelope, which every generation shares. */
export async function postRpc<Value>(
  origin: string,
  method: string,
  payload: object,
  headers?: Record<string, string>,
): Promise<Value> {
  const url = new URL(`/api/${method}`, origin);
  const request = { type: 'client-request', rpcId: crypto.randomUUID(), method, payload };
  const { result } = (await postJson(url, request, headers)) as { result?: RpcResult };
  if (!result) throw new HostRefusal(`${url.pathname} did not answer in the host's envelope.`);
  if (!result.ok) throw new HostRefusal(`${method} failed (${result.error.code}): ${result.error.message}`);
  return result.value as Value;
}
