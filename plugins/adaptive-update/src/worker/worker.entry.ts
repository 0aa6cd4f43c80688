// Does the update. The supervisor starts it, and starts it again if it dies.
import { once } from 'node:events';
import { isUnfinished, readJournal } from '../state/journal.ts';
import { tryLock } from '../state/lock.ts';
import { runSteps } from './run-steps.ts';
import type { WorkerOrders } from './spawn-dsh.ts';
import { Update } from './update.ts';

/** A worker whose supervisor died goes on alone, and a later one waits here for it. */
const LOCK_WAIT_MS = 60_000;

const [orders] = (await once(process, 'message')) as [WorkerOrders];
const lock = tryLock(orders.stateDir, 'worker', LOCK_WAIT_MS);
if (lock) {
  const journal = readJournal(orders.stateDir);
  if (isUnfinished(journal)) await runSteps(new Update(orders, journal), orders);
  lock.release();
}
process.exit(0);
