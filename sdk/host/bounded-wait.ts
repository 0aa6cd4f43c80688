/** The host waits for disposers without limit on a live unload, and kills the process 5 seconds into a shutdown. */
export const UNLOAD_GRACE_MS = 3000;

/** Settles like `work`, or rejects with the signal's reason. `work` itself runs on. */
export function untilAborted<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const giveUp = (): void => reject(signal.reason);
    if (signal.aborted) giveUp();
    signal.addEventListener('abort', giveUp, { once: true });
    void work.then(resolve, reject).finally(() => signal.removeEventListener('abort', giveUp));
  });
}

/** Settles like `work`, or rejects once `limitMs` have passed. It leaves no timer behind. */
export async function withinLimit<T>(work: Promise<T>, limitMs: number): Promise<T> {
  const limit = new AbortController();
  const timer = setTimeout(() => limit.abort(new Error(`it was still running after ${limitMs} ms`)), limitMs);
  try {
    return await untilAborted(work, limit.signal);
  } finally {
    clearTimeout(timer);
  }
}
