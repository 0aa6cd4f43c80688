import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Operations } from '../../contracts/operations/define-operations.ts';
import { OperationError } from '../../contracts/operations/operation-error.ts';
import { HANDSHAKE_OPERATION } from '../../contracts/operations/wire.ts';
import { untilAborted } from '../bounded-wait.ts';
import type { Disposer, HostContext } from '../context.ts';
import { reportFault } from '../report-fault.ts';
import { ActiveCalls } from './active-calls.ts';
import { claimRoute, type Router, type WebRoute } from './claim-route.ts';
import { assertAdmitted, assertLoopback, type Connection } from './guard.ts';
import { readInput } from './read-input.ts';
import { replyWithError, replyWithValue } from './reply.ts';
import { handshakeOf, selectOperation } from './select-operation.ts';

export type Handlers = Record<string, (input: unknown, call: { signal: AbortSignal }) => unknown>;

/** Claims the route and answers its requests. The disposer releases it, then drains the calls in progress. */
export function openRoute(ctx: HostContext, api: Operations, handlers: Handlers): Disposer {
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
      return name === HANDSHAKE_OPERATION ? handshakeOf(api) : handlers[name]?.(input, { signal });
    };
    replyWithValue(response, operation, await calls.run(response, work, operation.timeoutMs));
  }

  function refusalFor(error: unknown): OperationError {
    if (error instanceof OperationError) return error;
    reportFault(ctx, `An operation of ${api.path} failed`, error);
    // The error's own message may hold paths or secrets.
    return new OperationError('internal', "The plugin failed. The cause is in the host's output.", { status: 500 });
  }

  const handler: WebRoute['handler'] = (request, response) =>
    answer(request, response).catch((error: unknown) => {
      replyWithError(response, refusalFor(error));
      // Discards what is left of a refused body, so that its sender gets to read the answer.
      request.resume();
    });
  const urls = [HANDSHAKE_OPERATION, ...Object.keys(api.operations)].map((name) => `${api.path}/${name}`);
  const server = ctx.get('webServer') as Router;
  const release = claimRoute(server, { kind: 'prefix', path: api.path, handler }, urls, connection.fetchRoutes);

  return async () => {
    release();
    await calls.drain().catch((error: unknown) => {
      reportFault(ctx, `An operation of ${api.path} ignored its abort signal`, error);
    });
  };
}
