import type { HostEvents } from './events.ts';
import type { HostServices } from './services.ts';

/**
 * Undoes something a plugin set up.
 *
 * @example
 * const dispose: Disposer = () => watcher.close();
 */
export type Disposer = () => unknown;

/**
 * The part of a Cordis context that the helpers need. Any plugin's own `ctx` fits it.
 *
 * @example
 * function watchInbox(ctx: HostContext): void {
 *   runInBackground(ctx, pollInbox);
 * }
 */
export interface HostContext {
  readonly logger: Record<'error' | 'warn' | 'info', (message: unknown, ...values: unknown[]) => void>;
  /** Runs `setUp` now and its result at unload. The returned function disposes early. */
  effect(setUp: () => Disposer, label?: string): () => Promise<void>;
  get(name: string): unknown;
  inject(services: string[], callback: (ctx: HostContext) => void): unknown;
}

/**
 * The name of a service that {@link HostServices} describes.
 *
 * @example
 * const needed: ServiceName[] = ['tools'];
 */
export type ServiceName = keyof HostServices;

interface TypedMembers<Injected extends ServiceName> extends Pick<HostContext, 'logger' | 'effect'> {
  /** Reads an optional service, which may be absent now and appear later. */
  get<Name extends ServiceName>(name: Name): HostServices[Name] | undefined;
  get(name: string): unknown;
  /** Runs `callback` whenever these optional services are all present, and undoes its effects when one goes. */
  inject<Name extends ServiceName>(services: Name[], callback: (ctx: PluginContext<Injected | Name>) => void): unknown;
  /** Listens until the plugin unloads. */
  on<Name extends keyof HostEvents>(event: Name, listener: HostEvents[Name]): () => boolean;
  /** Offers a service to other plugins until this one unloads. */
  provide<Name extends ServiceName>(name: Name, service: HostServices[Name]): () => void;
}

/**
 * A Cordis context on which only the injected services can be read.
 *
 * @example
 * function addTools(ctx: PluginContext<'tools'>): void {
 *   ctx.tools.register(wordCount);
 * }
 */
export type PluginContext<Injected extends ServiceName = never> = TypedMembers<Injected> &
  Readonly<Pick<HostServices, Injected>>;
