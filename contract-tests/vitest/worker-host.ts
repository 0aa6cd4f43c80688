// One host for each worker, lent to one test at a time.
import { cleanUpOnSignal } from './clean-up-on-signal.ts';
import { rethrowWithFix } from './explain-error.ts';
import type { SharedHost } from './shared-host.ts';
import type { ResolvedOptions } from './suite-options.ts';

/** A boot that failed is kept too, so that each test gets its error without another attempt. */
let current: { key: string; booted: Promise<SharedHost> } | undefined;
let lent: SharedHost | undefined;
let queue: Promise<unknown> = Promise.resolve();

export async function closeWorkerHost(): Promise<void> {
  const shared = await current?.booted.catch(() => undefined);
  current = undefined;
  await shared?.close();
}

async function hostFor(options: ResolvedOptions): Promise<SharedHost> {
  const key = JSON.stringify({ ...options, handlers: options.handlers !== undefined });
  if (current?.key !== key) {
    // First, because the plugin may listen on a fixed port.
    await closeWorkerHost();
    // Loaded late, so that a file whose tests are all filtered out or need no host starts quickly.
    current = { key, booted: import('./shared-host.ts').then(({ bootSharedHost }) => bootSharedHost(options)) };
  }
  return current.booted.catch(rethrowWithFix);
}

async function lend(options: ResolvedOptions, use: (shared: SharedHost) => Promise<void>): Promise<void> {
  const shared = await hostFor(options);
  shared.network.resetHandlers(options.handlers ?? []);
  lent = shared;
  try {
    await use(shared);
  } finally {
    lent = undefined;
    if (shared.isSpoilt || !(await shared.reset())) await closeWorkerHost();
  }
}

/** Concurrent tests take turns, since each has the model's script and the workspace to itself. */
function inTurn<Value>(work: () => Promise<Value>): Promise<Value> {
  cleanUpOnSignal();
  const done = queue.then(work);
  queue = done.catch(() => undefined);
  return done;
}

export function borrowWorkerHost(options: ResolvedOptions, use: (shared: SharedHost) => Promise<void>): Promise<void> {
  return inTurn(() => lend(options, use));
}

/** For work that starts hosts of its own: a plugin on a fixed port would fail in two processes at once. */
export function withoutWorkerHost<Value>(work: () => Promise<Value>): Promise<Value> {
  return inTurn(() => closeWorkerHost().then(work));
}

/** The host of the running test, for a matcher that needs more than it is given. */
export function borrowedHost(matcher: string): SharedHost {
  if (lent) return lent;
  const fix = 'Import "test" from dsh-plugin-kit/vitest, and take "host" or "session" from its argument.';
  throw new Error(`${matcher} needs the host fixture. ${fix}`);
}
