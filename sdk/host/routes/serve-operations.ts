import type { IncomingMessage, ServerResponse } from 'node:http';
import { errorMessage } from '../../contracts/error-message.ts';
import type { OperationInput, OperationOutput, Operations } from '../../contracts/operations/define-operations.ts';
import { OperationError } from '../../contracts/operations/operation-error.ts';
import { HANDSHAKE_OPERATION } from '../../contracts/operations/wire.ts';
import { untilAborted } from '../bounded-wait.ts';
import type { Disposer, HostContext } from '../context.ts';
import { reportFault } from '../report-fault.ts';
import type { WebRoute, WebServerService } from '../services.ts';
import { ActiveCalls } from './active-calls.ts';
import { checkDeclaration } from './check-declaration.ts';
import { claimRoute } from './claim-route.ts';
import { assertAdmitted, assertLoopback, type Connection } from './guard.ts';
import { readInput } from './read-input.ts';
import { replyWithError, replyWithValue } from './reply.ts';
import { handshakeOf, selectOperation } from './select-operation.ts';

/**
 * The second argument of a handler.
 *
 * @example
 * const download = (input: { url: string }, { signal }: OperationCall) => fetch(input.url, { signal });
 */
export interface OperationCall {
  /** Aborts at the deadline, when the caller goes away, and at unload. */
  readonly signal: AbortSignal;
}

/**
 * One handler for each declared operation.
 *
 * @example
 * const handlers: OperationHandlers<typeof notesApi> = { add: ({ text }) => ({ count: notes.push(text) }), list: () => notes };
 */
export type OperationHandlers<Api extends Operations> = {
  [Name in keyof Api['operations']]: (
    input: OperationInput<Api['operations'][Name]>,
    call: OperationCall,
  ) => OperationOutput<Api['operations'][Name]> | Promise<OperationOutput<Api['operations'][Name]>>;
};

/**
 * Options of {@link serveOperations}.
 *
 * @example
 * serveOperations(ctx, notesApi, handlers, { onConflict: () => diagnostics.record('route-held') });
 */
export interface ServeOptions {
  /** Called in place of the usual warning when another plugin holds the route, which is then left alone. */
  onConflict?: (error: Error) => void;
}

type Handlers = Record<string, (input: unknown, call: OperationCall) => unknown>;

/**
 * Serves a declaration's operations until the plugin unloads, behind the host's own Host, Origin and login checks.
 * It needs no `inject`: the route appears when the web server does, and a headless profile goes without.
 *
 * @example
 * serveOperations(ctx, notesApi, {
 *   add: ({ text }) => ({ count: notes.push(text) }),
 *   list: () => notes,
 * });
 */
export function serveOperations<Api extends Operations>(
  ctx: HostContext,
  api: Api,
  handlers: NoInfer<OperationHandlers<Api>>,
  { onConflict }: ServeOptions = {},
): void {
  checkDeclaration(api);
  const allHandlers = { ...handlers, [HANDSHAKE_OPERATION]: () => handshakeOf(api) } as Handlers;

  // Waiting for `connection` too means that no request is ever served unchecked.
  ctx.inject(['webServer', 'connection'], (web) => {
    try {
      web.effect(() => openRoute(web, api, allHandlers), `serveOperations(${api.path})`);
    } catch (cause) {
      const conflict = new Error(`${api.path} is not served: ${errorMessage(cause)}`, { cause });
      if (onConflict) onConflict(conflict);
      else reportFault(ctx, 'Route conflict', conflict);
    }
  });
}

function openRoute(ctx: HostContext, api: Operations, handlers: Handlers): Disposer {
  const connection = ctx.get('connection') as Connection;
  const calls = new ActiveCalls();

  async function answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    assertAdmitted(connection, request);
    if (api.loopbackOnly) assertLoopback(request);
    const url = new URL(request.url ?? '/', 'http://host');
    const name = url.pathname.slice(api.path.length + 1);
    const operation = selectOperation(api, name, response);
    const work = async (signal: AbortSignal): Promise<unknown> => {
      const input = await untilAborted(readInput(request, url, operation), signal);
      return handlers[name]?.(input, { signal });
    };
    replyWithValue(response, operation, await calls.run(response, work, operation.timeoutMs));
  }

  function refusalFor(error: unknown, request: IncomingMessage): OperationError {
    if (error instanceof OperationError) return error;
    if (error !== request.errored) reportFault(ctx, `An operation of ${api.path} failed`, error);
    // The error's own message may hold paths or secrets.
    return new OperationError('internal', "The plugin failed. The cause is in the host's output.", { status: 500 });
  }

  const handler: WebRoute['handler'] = (request, response) =>
    answer(request, response).catch((error: unknown) => {
      replyWithError(response, refusalFor(error, request));
      // Discards what is left of a refused body, so that its sender gets to read the answer.
      request.resume();
    });
  const urls = Object.keys(handlers).map((name) => `${api.path}/${name}`);
  const server = ctx.get('webServer') as WebServerService;
  const release = claimRoute(server, { kind: 'prefix', path: api.path, handler }, urls);

  return async () => {
    release();
    await calls.drain().catch((error: unknown) => {
      reportFault(ctx, `An operation of ${api.path} ignored its abort signal`, error);
    });
  };
}
