import { UNLOAD_GRACE_MS, withinLimit } from '../bounded-wait.ts';
import type { HostContext } from '../context.ts';
import { reportFault } from '../report-fault.ts';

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
  const { signal } = stopping;
  let running: Promise<void> | undefined;

  async function run(): Promise<void> {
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
  running = Promise.resolve().then(run);
  return async () => {
    await release();
  };
}

function isAbort(error: unknown, signal: AbortSignal): boolean {
  return signal.aborted && error instanceof Error && error.name === 'AbortError';
}
