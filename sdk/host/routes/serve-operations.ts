import { errorMessage } from '../../contracts/error-message.ts';
import type { OperationInput, OperationOutput, Operations } from '../../contracts/operations/define-operations.ts';
import { untilAborted, withinLimit } from '../bounded-wait.ts';
import type { HostContext } from '../context.ts';
import { runInBackground } from '../plugin/run-in-background.ts';
import { reportFault } from '../report-fault.ts';
import { checkDeclaration } from './check-declaration.ts';
import { openRoute, type Handlers } from './open-route.ts';

const LOADING_LIMIT_MS = 10_000;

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
  onConflict?: (error: Error) => unknown;
}

/**
 * Serves a declaration's operations until the plugin unloads, behind the host's own Host, Origin and login checks.
 * It needs no `inject`: the route appears once the host has loaded, and a headless profile goes without.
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
  checkDeclaration(api, handlers);

  // Waiting for `connection` too means that no request is ever served unchecked.
  ctx.inject(['webServer', 'connection'], (web) => {
    runInBackground(web, async (signal) => {
      await otherPluginsLoaded(web, signal);
      try {
        web.effect(() => openRoute(web, api, handlers as Handlers), `serveOperations(${api.path})`);
      } catch (cause) {
        const conflict = new Error(`${api.path} is not served: ${errorMessage(cause)}`, { cause });
        if (onConflict) await onConflict(conflict);
        else reportFault(ctx, 'Route conflict', conflict);
      }
    });
  });
}

/**
 * Of two plugins that want one path, the later one throws, and on 0.1.0-rc.8 that ends the boot. So we go last,
 * which is also when the host announces its URL. A plugin that fails or hangs meanwhile does not cost us the route.
 */
async function otherPluginsLoaded(ctx: HostContext, signal: AbortSignal): Promise<void> {
  const loader = ctx.get('loader') as { await?(): Promise<unknown> } | undefined;
  const loaded = untilAborted(Promise.resolve(loader?.await?.()), signal);
  await withinLimit(loaded, LOADING_LIMIT_MS).catch(() => undefined);
  signal.throwIfAborted();
}
