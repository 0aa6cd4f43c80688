import type { ComponentType } from 'react';

/** Undoes a registration early. Unloading the plugin undoes it too, and a second call does nothing. */
export type Dispose = () => void;

/** A value that changes, as the host publishes it. */
export interface Observable<Value> {
  getSnapshot(): Value;
  subscribe(listener: () => void): () => void;
}

/** What the host gives a registered component beyond its slot's own props. */
export interface SlotSeats {
  locale?: string | undefined;
  inject?: unknown;
  store?: unknown;
  children?: Readonly<Record<string, { kind: string }>> | undefined;
}

export interface SlotRegistration extends SlotSeats {
  name: string;
  id?: string;
  key?: string;
  order?: number | undefined;
  priority?: number;
  label?: (() => string) | undefined;
}

/** One registration, as the host's ledger holds it. */
export interface SlotEntry extends SlotSeats {
  component: unknown;
  options: { key?: string; id?: string; priority?: number };
}

export interface SlotsService {
  inject(slot: string, callback: () => Dispose): Dispose;
  register<Props>(options: SlotRegistration, component: ComponentType<Props>): Dispose;
  /** Sorted by priority. Of the entries that share a key, the first renders. */
  entries(slot: string): readonly SlotEntry[];
  spec(slot: string): { kind: string } | undefined;
  subscribe(slot: string, listener: () => void): Dispose;
}

export interface SessionsService {
  readonly list: Observable<{ byId: Readonly<Record<string, unknown>> }>;
  fork(options: { sessionId: string; atSeq?: number; increaseTitle?: boolean }): Promise<string>;
}

/**
 * The part of the browser's Cordis context that the helpers use. Any client half that injects `slots` and `locale`
 * has one, with or without `defineClient`.
 *
 * @example
 * export const inject = ['slots', 'locale'];
 * export const apply = (ctx: ClientContext) => addMessageAction(ctx, { id: 'pin', on: 'user' }, Pin);
 */
export interface ClientContext {
  readonly slots: SlotsService;
  readonly locale: Observable<{ readonly active: string }>;
  effect(start: () => Dispose): () => unknown;
  get(service: string): unknown;
}

/**
 * The services that `defineClient` can inject besides `slots` and `locale`. Add others by declaration merging.
 *
 * @example
 * declare module 'dsh-plugin-kit/client' {
 *   interface ClientServices { theme: { setTheme(id: string): void } }
 * }
 */
export interface ClientServices {
  sessions: SessionsService;
}
