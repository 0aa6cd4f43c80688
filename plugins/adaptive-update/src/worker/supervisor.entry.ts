// Outlives both DSH and the worker, and keeps a worker running until the journal says "done".
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Handoff } from '../state/control.ts';
import { type DshProcess, isUnfinished, readJournal } from '../state/journal.ts';
import { tryLock } from '../state/lock.ts';
import { programPath } from '../state/paths.ts';
import { log } from './log.ts';
import { endGroup } from './processes.ts';
import { type LaunchRequest, spawnDsh, type WorkerOrders } from './spawn-dsh.ts';

/** The supervisor of the previous update may still be on its way out. */
const LOCK_WAIT_MS = 3000;
/** After this many deaths in one step, the next start of DSH tries again. */
const MAX_DEATHS = 30;
/** Short, because DSH may be down meanwhile. */
const GROUP_GRACE_MS = 400;

const handoff = (await json(process.stdin)) as Handoff;
const { stateDir } = handoff;
let launched: DshProcess | undefined;

function launchDsh(request: LaunchRequest): { pid?: number } {
  const child = spawnDsh(handoff, request);
  const { pid } = child;
  if (pid !== undefined) launched = { pid, nonce: request.nonce };
  child.once('exit', () => {
    if (launched?.pid === pid) launched = undefined;
  });
  return { pid };
}

/** Returns whether the worker ended of its own accord. */
async function runWorker(afterDeath: boolean): Promise<boolean> {
  const worker = fork(programPath(stateDir, 'worker'), { detached: true, stdio: ['ignore', 1, 2, 'ipc'] });
  // A message to a worker that has just died fails, and its exit tells the same.
  const tell = (message: object): boolean => worker.send(message, () => undefined);
  worker.on('message', (request: LaunchRequest) => tell(launchDsh(request)));
  tell({ ...handoff, afterDeath, launched } satisfies WorkerOrders);
  log(stateDir, `supervisor ${process.pid} started worker ${worker.pid}`);
  const [code] = (await once(worker, 'close')) as [number | null];
  if (worker.pid !== undefined) await endGroup(worker.pid, GROUP_GRACE_MS);
  return code === 0;
}

/** Returns false if it gave up. */
async function supervise(): Promise<boolean> {
  let journal = readJournal(stateDir);
  const id = journal?.id;
  let died = false;
  let deathsInStep = 0;
  while (isUnfinished(journal) && journal.id === id) {
    if (deathsInStep === MAX_DEATHS) return false;
    await sleep(deathsInStep * 200);
    const { step } = journal;
    died = !(await runWorker(died));
    journal = readJournal(stateDir);
    deathsInStep = died && journal?.step === step ? deathsInStep + 1 : 0;
  }
  return true;
}

const lock = tryLock(stateDir, 'supervisor', LOCK_WAIT_MS);
if (lock) {
  process.exitCode = (await supervise()) ? 0 : 1;
  lock.release();
}
