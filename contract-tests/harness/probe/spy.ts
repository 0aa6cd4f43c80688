import { pluginCaller, type Caller } from './caller.ts';
import type { Loop } from './drain.ts';

export interface Call<Self, Result> {
  self: Self;
  args: unknown[];
  result: Result;
  caller: Caller | undefined;
}

/**
 * Watches the calls of a function or constructor. What `observe` returns, if anything, replaces the result.
 * A proxy keeps the function's own properties, such as the one `util.promisify` reads.
 */
export function spy<Self = unknown, Result = unknown>(
  owner: object,
  name: string,
  observe: (call: Call<Self, Result>) => Result | void,
): void {
  const original: unknown = Reflect.get(owner, name);
  if (typeof original !== 'function') return;
  function apply(target: Function, self: Self, args: unknown[]): Result {
    const result = Reflect.apply(target, self, args) as Result;
    return observe({ self, args, result, caller: pluginCaller(apply) }) ?? result;
  }
  function construct(target: Function, args: unknown[], newTarget: Function): object {
    const result = Reflect.construct(target, args, newTarget) as Result & Self & object;
    observe({ self: result, args, result, caller: pluginCaller(construct) });
    return result;
  }
  Reflect.set(owner, name, new Proxy(original, { apply, construct }));
}

/** Tells whether an endless iterator is being read, and gives the iterator to hand on in its place. */
export function watchIterable<Value>(iterable: AsyncIterable<Value>): Loop & { iterable: AsyncIterable<Value> } {
  let running = false;
  let count = 0;
  async function* relay(): AsyncIterable<Value> {
    running = true;
    try {
      for await (const value of iterable) {
        count++;
        yield value;
      }
    } finally {
      running = false;
    }
  }
  return { iterable: relay(), isAlive: () => running, round: () => count };
}

/** Tells whether a promise is still pending, and gives the promise to hand on in its place. */
export function watchPromise<Value>(promise: Promise<Value>): { promise: Promise<Value>; isPending: () => boolean } {
  let pending = true;
  // Handing on the derived promise keeps a rejection unhandled if the plugin does not handle it.
  const watched = promise.finally(() => {
    pending = false;
  });
  return { promise: watched, isPending: () => pending };
}
