import type { ClientContext, ClientServices, Dispose } from './client-context.ts';
import { reportFault } from './report-fault.ts';

/**
 * What {@link defineClient} takes.
 *
 * @example
 * const definition: ClientDefinition<never> = { name: 'my-plugin', apply: () => {} };
 */
export interface ClientDefinition<Service extends keyof ClientServices> {
  /** The package name. It labels the plugin's faults in the console. */
  name: string;
  /** Services besides `slots` and `locale`. `apply` waits for them; the app does not. */
  inject?: readonly Service[];
  apply(ctx: ClientContext & Pick<ClientServices, Service>): void | Dispose | Promise<void | Dispose>;
}

interface RootContext {
  inject(services: string[], start: (ctx: never) => unknown): unknown;
}

/**
 * The exports that the host's loader reads from a client half.
 *
 * @example
 * const plugin: ClientPlugin = defineClient({ name: 'my-plugin', apply: () => {} });
 */
export interface ClientPlugin {
  name: string;
  inject: string[];
  apply: (ctx: RootContext) => void;
}

/**
 * Defines a client half that cannot keep the app from starting. If `apply` throws, what it had registered is undone and
 * the error goes to the console. A disposer that it returns is called at unload.
 *
 * @example
 * export const { name, inject, apply } = defineClient({
 *   name: 'my-plugin',
 *   apply(ctx) {
 *     addMessageAction(ctx, { id: 'my-plugin.pin', on: 'assistant' }, Pin);
 *   },
 * });
 */
export function defineClient<const Service extends keyof ClientServices = never>(
  definition: ClientDefinition<Service>,
): ClientPlugin {
  const always = ['slots', 'locale'];
  const start = async (ctx: ClientContext & Pick<ClientServices, Service>): Promise<void | Dispose> => {
    try {
      return await definition.apply(ctx);
    } catch (error) {
      reportFault(`${definition.name} failed to start`, error);
      throw error;
    }
  };
  return {
    name: definition.name,
    inject: always,
    // The host replaces the whole app with an error page when a top-level plugin fails or waits. A nested one is its own.
    apply: (ctx) => {
      ctx.inject([...always, ...(definition.inject ?? [])], start);
    },
  };
}
