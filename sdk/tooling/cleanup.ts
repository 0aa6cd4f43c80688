type Cleanup = () => void | Promise<void>;

const pending = new Set<Cleanup>();

/**
 * Registers something to undo if the run is interrupted: a child to end, a folder to remove.
 * Returns the function to call on the normal path. The cleanup runs once, whichever comes first.
 */
export function registerCleanup(cleanup: Cleanup): () => Promise<void> {
  let running: Promise<void> | undefined;
  const runOnce = (): Promise<void> =>
    (running ??= (async () => {
      try {
        await cleanup();
      } finally {
        pending.delete(runOnce);
      }
    })());
  pending.add(runOnce);
  return runOnce;
}

/** Runs every pending cleanup, newest first, so that a process ends before its folder goes. */
export async function runCleanups(): Promise<void> {
  // Work that is still in flight may register more while we wait.
  for (let next = [...pending].at(-1); next; next = [...pending].at(-1)) {
    await Promise.allSettled([next()]);
  }
}
