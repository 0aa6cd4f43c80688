import { UNLOAD_GRACE_MS, withinLimit } from '../bounded-wait.ts';
import type { Disposer, HostContext, PluginContext, ServiceName } from '../context.ts';
import { reportFault } from '../report-fault.ts';
import type { ConfigSchema } from './config-schema.ts';

const START_LIMIT_MS = 30_000;

/** Headless profiles have no web server, and on 0.1.0-rc.8 a plugin that waits for one ends their boot. */
type RequiredService = Exclude<ServiceName, 'webServer'>;

/**
 * What {@link definePlugin} takes.
 *
 * @example
 * const definition: PluginDefinition<'tools'> = { name: 'notes', inject: ['tools'], apply: addTools };
 */
export interface PluginDefinition<Injected extends RequiredService = never, Config = unknown> {
  name: string;
  /** Services the plugin cannot start without. Reach optional ones, and `webServer`, with `ctx.inject` or `ctx.get`. */
  inject?: readonly Injected[];
  /** Made by `configSchema`. */
  Config?: ConfigSchema<Config>;
  /** May return a disposer, which runs at unload however the function is written. */
  apply: (ctx: PluginContext<NoInfer<Injected>>, config: NoInfer<Config>) => Started | Promise<Started>;
}

type Started = Disposer | void;

/**
 * A Cordis object plugin, to be the default export of the host half.
 *
 * @example
 * const plugin: HostPlugin = definePlugin({ name: 'notes', apply() {} });
 */
export interface HostPlugin<Config = unknown> {
  name: string;
  inject: string[];
  apply(ctx: ParentContext, config: Config): Promise<void>;
}

interface ParentContext extends Pick<HostContext, 'logger'> {
  plugin(
    child: {
      name: string;
      Config?: ConfigSchema<unknown> | undefined;
      apply(ctx: HostContext, config: never): Promise<Disposer>;
    },
    config: unknown,
  ): PromiseLike<unknown>;
}

/**
 * Defines a plugin's host half. Only injected services can be read from `ctx`. If the config is invalid, or
 * `apply` throws or hangs, what was set up is undone and the failure is reported, and the host carries on.
 *
 * @example
 * export default definePlugin({
 *   name: 'greeter',
 *   inject: ['tools'],
 *   Config: configSchema(Type.Object({ greeting: Type.String({ default: 'Hello' }) })),
 *   apply(ctx, config) {
 *     ctx.tools.register(greetTool(config.greeting));
 *   },
 * });
 */
export function definePlugin<Injected extends RequiredService = never, Config = unknown>(
  definition: PluginDefinition<Injected, Config>,
): HostPlugin<Config> {
  const { name, inject = [], Config } = definition;

  async function start(ctx: HostContext, config: Config): Promise<Disposer> {
    const starting = Promise.resolve(definition.apply(ctx as PluginContext<Injected>, config));
    const dispose = async (): Promise<void> => {
      const disposing = starting.then((started) => (typeof started === 'function' ? started() : undefined));
      await withinLimit(disposing, UNLOAD_GRACE_MS).catch((error: unknown) => {
        reportFault(ctx, `The disposer of plugin ${name} failed`, error);
      });
    };
    try {
      await withinLimit(starting, START_LIMIT_MS);
      return dispose;
    } catch (error) {
      // An `apply` that was only slow still hands over its disposer in the end.
      void starting.then(dispose, () => undefined);
      throw error;
    }
  }

  return {
    name,
    inject: [...inject],
    async apply(ctx, config) {
      // A failed top-level plugin ends the boot on 0.1.0-rc.8, also over a typo in the user's config. A failed child
      // is only rolled back.
      try {
        await ctx.plugin({ name, apply: start, Config }, config);
      } catch (error) {
        reportFault(ctx, `Plugin ${name} failed to start`, error);
      }
    },
  };
}
