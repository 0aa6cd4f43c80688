import { UNLOAD_GRACE_MS, withinLimit } from '../bounded-wait.ts';
import type { HostContext } from '../context.ts';
import { reportFault } from '../report-fault.ts';

const unloadSignals = new WeakMap<object, AbortSignal>();

/**
 * Starts work that nobody awaits. A failure is reported instead of ending the host; at unload the signal aborts
 * and the work is awaited. Once the plugin is unloading, nothing starts. The returned function stops it early.
 *
 * @example
 * runInBackground(ctx, async (signal) => {
 *   for await (const _ of setInterval(60_000, null, { signal })) await refresh(signal);
 * });
 */
export function runInBackground(
  ctx: Pick<HostContext, 'effect' | 'logger'>,
  work: (signal: AbortSignal) => unknown,
): () => Promise<void> {
  const stopping = new AbortController();
  let running: Promise<void> | undefined;

  async function run(signal: AbortSignal): Promise<void> {
    try {
      if (!signal.aborted) await work(signal);
    } catch (error) {
      if (!isAbort(error, signal)) reportFault(ctx, 'Background work failed', error);
    }
    running = undefined;
    // Finished work leaves the plugin's list of effects, which would otherwise grow with every call.
    void release();
  }

  async function stop(): Promise<void> {
    if (running === undefined) return;
    stopping.abort();
    await withinLimit(running, UNLOAD_GRACE_MS).catch((error: unknown) => {
      reportFault(ctx, 'Background work ignored its abort signal', error);
    });
  }

  let release: () => Promise<void>;
  try {
    release = ctx.effect(() => stop, 'runInBackground()');
  } catch {
    // Cordis refuses new effects once unloading has begun, and a late callback must not throw for it.
    return () => Promise.resolve();
  }
  // Work that has returned may have left a watcher or a listener that ends with the signal.
  running = Promise.resolve(AbortSignal.any([stopping.signal, unloadSignal(ctx)])).then(run);
  return async () => {
    stopping.abort();
    await release();
  };
}

/** One for all the work of a plugin, and a new one each time the plugin starts. */
function unloadSignal(ctx: Pick<HostContext, 'effect'>): AbortSignal {
  const known = unloadSignals.get(ctx);
  if (known?.aborted === false) return known;
  const unloading = new AbortController();
  ctx.effect(() => () => unloading.abort(), 'runInBackground() signals');
  unloadSignals.set(ctx, unloading.signal);
  return unloading.signal;
}

function isAbort(error: unknown, signal: AbortSignal): boolean {
  return signal.aborted && error instanceof Error && error.name === 'AbortError';
}
