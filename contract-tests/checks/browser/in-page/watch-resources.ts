export type PageResourceKind = 'interval' | 'timer' | 'listener' | 'observer' | 'connection' | 'element' | 'style';

/** Something that a script made in the page, and that is still there. */
export interface PageResource {
  kind: PageResourceKind;
  label: string;
  stack: string;
  /** It was made while a module was being imported, so only once. */
  atImport: boolean;
}

interface Watched {
  kind: PageResourceKind;
  site: Error;
  atImport: boolean;
  /** Its label while it lives. */
  look: () => string | false;
}

declare global {
  // oxlint-disable-next-line no-var -- only a var is a property of globalThis
  var dshKitResources: () => PageResource[];
}

/** Notes what any script makes that could outlive it. Stacks are only formatted for what is left at the end. */
export function watchResources(): void {
  const watched: Watched[] = [];
  const note = (kind: PageResourceKind, look: Watched['look']): void => {
    watched.push({ kind, look, site: new Error(), atImport: document.currentScript !== null });
  };

  function after<Self, Args extends unknown[], Result>(
    owner: object,
    method: string,
    observe: (self: Self, args: Args, result: Result) => void,
  ): void {
    const original = Reflect.get(owner, method) as (...args: Args) => Result;
    Reflect.set(owner, method, function (this: Self, ...args: Args): Result {
      const result = original.apply(this, args);
      observe(this, args, result);
      return result;
    });
  }

  const timers = new Set<number>();
  after(window, 'setInterval', (_, [, delay]: [unknown, number?], id: number) => {
    timers.add(id);
    note('interval', () => timers.has(id) && `every ${delay ?? 0} ms`);
  });
  for (const clear of ['clearInterval', 'clearTimeout']) after(window, clear, (_, [id]: [number]) => timers.delete(id));

  // One timeout ends by itself. One whose code has run before, and is set again, is a poll.
  const setOnce = window.setTimeout.bind(window);
  const fired = new Set<string>();
  Reflect.set(window, 'setTimeout', (callback: TimerHandler, delay?: number, ...args: unknown[]): number => {
    if (typeof callback !== 'function') return setOnce(callback, delay);
    const code = `${delay} ${String(callback)}`;
    const id = setOnce(() => {
      timers.delete(id);
      fired.add(code);
      callback.apply(window, args);
    }, delay);
    timers.add(id);
    if (fired.has(code)) note('timer', () => timers.has(id) && `set again for ${delay ?? 0} ms`);
    return id;
  });

  type Listening = [type: string, listener: unknown, options?: boolean | AddEventListenerOptions];
  const listeners = new Set<{ target: EventTarget; key: string; listener: unknown }>();
  const keyOf = ([type, , options]: Listening): string =>
    `${type} ${Boolean(typeof options === 'object' ? options?.capture : options)}`;
  const findListener = (
    target: EventTarget,
    args: Listening,
  ): { target: EventTarget; key: string; listener: unknown } | undefined =>
    [...listeners].find((one) => one.target === target && one.listener === args[1] && one.key === keyOf(args));
  // A bare call has no `this`.
  after(EventTarget.prototype, 'addEventListener', (target: EventTarget | undefined = window, args: Listening) => {
    const lasting: EventTarget[] = [window, document, document.documentElement, document.body];
    const name = ['window', 'document', '<html>', '<body>'][lasting.indexOf(target)];
    const options = typeof args[2] === 'object' ? args[2] : undefined;
    if (name === undefined || options?.once || findListener(target, args)) return;
    const added = { target, key: keyOf(args), listener: args[1] };
    listeners.add(added);
    note('listener', () => listeners.has(added) && !options?.signal?.aborted && `"${args[0]}" on ${name}`);
  });
  after(EventTarget.prototype, 'removeEventListener', (target: EventTarget | undefined = window, args: Listening) => {
    const added = findListener(target, args);
    if (added) listeners.delete(added);
  });

  for (const { name, prototype } of [MutationObserver, ResizeObserver, IntersectionObserver]) {
    const targets = new WeakMap<object, Set<Node>>();
    after(prototype, 'observe', (observer: object, [target]: [Node]) => {
      const observed = targets.get(observer) ?? new Set();
      if (!targets.has(observer)) note('observer', () => [...observed].some((node) => node.isConnected) && name);
      targets.set(observer, observed.add(target));
    });
    after(prototype, 'disconnect', (observer: object) => targets.get(observer)?.clear());
    if (!('unobserve' in prototype)) continue;
    after(prototype, 'unobserve', (observer: object, [target]: [Node]) => targets.get(observer)?.delete(target));
  }

  for (const [name, closing] of [
    ['WebSocket', WebSocket.CLOSING],
    ['EventSource', EventSource.CLOSED],
  ] as const) {
    const construct = (target: typeof WebSocket, args: unknown[], subclass: typeof WebSocket): WebSocket => {
      const connection = Reflect.construct(target, args, subclass) as WebSocket;
      note('connection', () => connection.readyState < closing && name);
      return connection;
    };
    Reflect.set(window, name, new Proxy(window[name], { construct }));
  }

  after(Document.prototype, 'createElement', (_, __, element: HTMLElement) => {
    const isReacts = (): boolean => Object.keys(element).some((key) => key.startsWith('__reactFiber'));
    const kind = element instanceof HTMLStyleElement ? 'style' : 'element';
    note(
      kind,
      () => element.isConnected && !isReacts() && `<${element.localName}${element.id && ` id="${element.id}"`}>`,
    );
  });

  globalThis.dshKitResources = () =>
    watched.flatMap(({ kind, look, site, atImport }) => {
      const label = look();
      if (label === false) return [];
      const stack = site.stack ?? '';
      return { kind, label, stack, atImport: atImport || stack.includes('dshKitImport') };
    });
}
