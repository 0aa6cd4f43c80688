import type { OperationInput, OperationOutput, Operations } from '../../contracts/operations/define-operations.ts';
import { OperationError } from '../../contracts/operations/operation-error.ts';
import { HANDSHAKE_OPERATION, protocolMismatch, type Handshake } from '../../contracts/operations/wire.ts';
import { send } from './send.ts';

/**
 * Options of one call.
 *
 * @example
 * await notes.call('list', undefined, { signal: AbortSignal.timeout(5000) });
 */
export interface CallOptions {
  signal?: AbortSignal;
}

type CallArguments<O> = O extends { input: unknown }
  ? [input: OperationInput<O>, options?: CallOptions]
  : [input?: undefined, options?: CallOptions];

/**
 * Calls a route's operations. A failure rejects with an `OperationError`, an abort with the signal's reason.
 *
 * @example
 * async function count(notes: OperationsClient<typeof notesApi>): Promise<number> {
 *   return (await notes.call('list')).length;
 * }
 */
export interface OperationsClient<Api extends Operations> {
  call<Name extends keyof Api['operations'] & string>(
    name: Name,
    ...rest: CallArguments<Api['operations'][Name]>
  ): Promise<OperationOutput<Api['operations'][Name]>>;
}

/**
 * Makes the typed browser client of a route. The compiler checks `path` and `version` against the declaration.
 * It sends a mutation only to a host half that has confirmed the same version.
 *
 * @example
 * import type { notesApi } from './api.ts';
 *
 * const notes = createClient<typeof notesApi>({ path: '/api/plugins/notes', version: 1 });
 * const { count } = await notes.call('add', { text: 'Buy tea' });
 */
export function createClient<Api extends Operations>(route: Pick<Api, 'path' | 'version'>): OperationsClient<Api> {
  const { path, version } = route;
  let knownHost: Handshake | undefined;

  async function call(name: string, input?: unknown, { signal }: CallOptions = {}): Promise<unknown> {
    try {
      const host = (knownHost ??= await shakeHands(route, signal));
      const operation = host.operations[name];
      if (host.version !== version && operation?.readOnly !== true) throw protocolMismatch(version, host.version);
      return await send({ url: `${path}/${name}`, method: operation?.method ?? 'POST', version, input, signal });
    } catch (error) {
      // The host half may be replaced before the next call.
      knownHost = undefined;
      throw error;
    }
  }

  return { call } as OperationsClient<Api>;
}

async function shakeHands(route: Pick<Operations, 'path' | 'version'>, signal?: AbortSignal): Promise<Handshake> {
  const url = `${route.path}/${HANDSHAKE_OPERATION}`;
  try {
    const answer = await send({ url, method: 'POST', version: route.version, signal });
    if (isHandshake(answer)) return answer;
  } catch (error) {
    if (!isRefusalByStranger(error)) throw error;
  }
  throw new OperationError(
    'protocol-mismatch',
    `An older host half or another plugin answers at ${route.path}. Nothing was changed. ` +
      'Remove it if it is still installed, then restart DSH.',
    { status: 409 },
  );
}

function isHandshake(answer: unknown): answer is Handshake {
  const { version, operations } = Object(answer) as Partial<Handshake>;
  return typeof version === 'number' && operations instanceof Object;
}

/** Our own host half refuses a handshake only for these reasons; any other envelope is someone else's. */
function isRefusalByStranger(error: unknown): boolean {
  const ownCodes = ['unreachable', 'not-served', 'unauthorized', 'forbidden', 'unavailable'];
  return error instanceof OperationError && !ownCodes.includes(error.code);
}
