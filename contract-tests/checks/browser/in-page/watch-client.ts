// Functions in this folder are sent to the page as source text, so they can use nothing around them.
import type { Context, Entry, Fiber } from '../../../harness/probe/cordis.ts';

/** Where a client half registered itself. Newer hosts serve many halves as one script. */
export interface Registration {
  id: string;
  stack: string;
}

/** The client half of one plugin, as the page's own Cordis tree has it. */
export interface ClientState {
  /** The stack of each nested `ctx.inject` or `ctx.plugin` that threw. */
  failures: string[];
  /** The services that nested fibers still wait for. */
  awaited: string[];
  /** The effects that it has registered, such as slot entries and listeners. */
  effects: number;
  slots: { name: string; exists: boolean; stack: string }[];
  /** The slots that the page has. */
  declaredSlots: string[];
}

export interface ClientProbe {
  registrations: Registration[];
  /** Undefined if the page has no running entry of that name. */
  state(packageName: string): Promise<ClientState | undefined>;
  /** Makes the loader call that turns a client half off or on. Resolves with the errors that Cordis caught. */
  setEnabled(packageName: string, enabled: boolean): Promise<string[]>;
  /** The errors that Cordis has caught and logged, which it does not print. */
  caught(): string[];
  /** Live effects on the root context, which no unload takes away. */
  rootEffects(): { label: string; stack: string }[];
  /** How many entries share a key of a slot. */
  entriesFor(slot: string, key: string): number;
  service(name: string): unknown;
}

interface SlotNode {
  name: string;
  children: SlotNode[];
}

interface Slots {
  snapshot(): SlotNode[];
  entries(slot: string): { options: { key?: string } }[];
}

interface LoaderRegistration {
  id: string;
  factory(require: (specifier: string) => unknown): unknown;
}

type Load = (registration: LoaderRegistration) => unknown;
type ClientRoot = Context & { logger: { buffer: { type: string; args: unknown[] }[] } };

declare global {
  // oxlint-disable-next-line no-var -- only a var is a property of globalThis
  var dshKitClient: ClientProbe;
}

/** Reaches the page's Cordis as a plugin does, through the `require` of a module factory. */
export function watchClient(): void {
  const [PENDING, FAILED] = [0, 3];
  const registrations: Registration[] = [];
  const effects: { fiber: Fiber; label: string; site: Error; meta: unknown }[] = [];
  let root: ClientRoot | undefined;
  let isWatching = false;
  Error.stackTraceLimit = 40;

  function watchEffects(require: (specifier: string) => unknown): void {
    const cordis = require('@deepseek-ai/cordis') as { Context: { effect: symbol }; Fiber: { prototype: Fiber } };
    // oxlint-disable-next-line typescript/unbound-method -- called on its fiber below
    const { effect } = cordis.Fiber.prototype;
    cordis.Fiber.prototype.effect = function (this: Fiber, execute, label) {
      const { fiber } = this.ctx as Context & { fiber: Fiber };
      const site = new Error();
      const dispose = effect.call(this, execute, label);
      root ??= this.ctx.root as ClientRoot;
      effects.push({ fiber, label: label ?? 'ctx.effect()', site, meta: dispose[cordis.Context.effect] });
      return dispose;
    };
    isWatching = true;
  }

  function watched(load: Load): Load {
    return function (this: unknown, registration) {
      if (typeof registration?.factory !== 'function') return load.call(this, registration);
      registrations.push({ id: String(registration.id), stack: new Error().stack ?? '' });
      // This name in a stack means "at import".
      const factory = function dshKitImport(require: (specifier: string) => unknown): unknown {
        try {
          if (!isWatching) watchEffects(require);
        } catch {
          // The first module builds the module system, and can require nothing.
        }
        return registration.factory(require);
      };
      return load.call(this, { ...registration, factory });
    };
  }

  /** The page assigns the loader, and later replaces its `load`. */
  function intercept<Value>(owner: object, key: string, initial: Value, wrap: (value: Value) => Value): void {
    let current = initial && wrap(initial);
    const set = (value: Value): void => void (current = wrap(value));
    Object.defineProperty(owner, key, { configurable: true, enumerable: true, get: () => current, set });
  }

  intercept<{ load: Load } | undefined>(globalThis, '__ModuleLoader__', undefined, (loader) => {
    if (loader) intercept(loader, 'load', loader.load, watched);
    return loader;
  });

  const describe = (thrown: unknown): string =>
    thrown instanceof Error ? (thrown.stack ?? thrown.message) : String(thrown);
  const caught = (): Error[] =>
    (root?.logger.buffer ?? []).flatMap(({ type, args: [first] }) =>
      type === 'error' && first instanceof Error ? first : [],
    );
  const slots = (): Slots | undefined => root?.get('slots') as Slots | undefined;
  const namesIn = (nodes: SlotNode[]): string[] => nodes.flatMap(({ name, children }) => [name, ...namesIn(children)]);
  const entryOf = (packageName: string): Entry | undefined =>
    [...(root?.loader.entries() ?? [])].find(({ options }) => options.name === packageName);

  globalThis.dshKitClient = {
    registrations,
    caught: () => caught().map(describe),
    service: (name) => root?.get(name),
    entriesFor: (slot, key) => (slots()?.entries(slot) ?? []).filter(({ options }) => options.key === key).length,

    async state(packageName) {
      if (!root || !entryOf(packageName)?.fiber) return undefined;
      const isOwn = (fiber: Fiber): boolean => fiber.entry?.options.name === packageName;
      const fibers = [...root.registry.values()].flatMap((runtime) => [...runtime.fibers]).filter(isOwn);
      const failed = fibers.filter(({ state }) => state === FAILED);
      const pending = fibers.filter(({ state }) => state === PENDING);
      const own = effects.filter(({ fiber }) => isOwn(fiber));
      return {
        failures: await Promise.all(failed.map((fiber) => fiber.await().then(() => '', describe))),
        awaited: pending.flatMap(({ inject, ctx }) => Object.keys(inject).filter((name) => !ctx.get(name))),
        effects: own.filter(({ label }) => label !== 'ctx.plugin()').length,
        declaredSlots: namesIn(slots()?.snapshot() ?? []),
        slots: own.flatMap(({ label, site }) => {
          const quoted = /^slots\.inject\((".*")\)$/.exec(label)?.[1];
          if (quoted === undefined) return [];
          const name = JSON.parse(quoted) as string;
          const wasDeclared = own.some((other) => other.label === `${label}: declaration`);
          const exists = wasDeclared || namesIn(slots()?.snapshot() ?? []).includes(name);
          return { name, exists, stack: site.stack ?? '' };
        }),
      };
    },

    async setEnabled(packageName, enabled) {
      const earlier = new Set(caught());
      try {
        await entryOf(packageName)?.update({ disabled: enabled ? null : true });
      } catch (thrown) {
        return [describe((thrown as Error).cause ?? thrown)];
      }
      return caught()
        .filter((error) => !earlier.has(error))
        .map(describe);
    },

    rootEffects: () =>
      effects
        .filter(({ fiber, meta }) => fiber.uid === 0 && fiber.getEffects().includes(meta))
        .map(({ label, site }) => ({ label, stack: site.stack ?? '' })),
  };
}
