// Walks the step table. The journal is saved between any two steps.
import { clearOwnLocks } from '../release/branch.ts';
import { type Cause, type CauseCode, causeOf } from '../state/cause.ts';
import type { Journal, Outcome } from '../state/journal.ts';
import { type StepName, STEPS } from '../state/steps.ts';
import { build, install, rebuild, repair, seal } from './build-steps.ts';
import { cleanup } from './cleanup-step.ts';
import * as cutover from './cutover-steps.ts';
import { log } from './log.ts';
import { adapt, candidate, pin, preflight, trialMerge } from './merge-steps.ts';
import { halt, relaunch, restoreData, restoreRelease } from './rollback-steps.ts';
import type { WorkerOrders } from './spawn-dsh.ts';
import type { StepAction, Update } from './update.ts';

const ACTIONS: Record<Exclude<StepName, 'done'>, StepAction> = {
  pin,
  preflight,
  'trial-merge': trialMerge,
  candidate,
  adapt,
  install,
  build,
  repair,
  rebuild,
  seal,
  precopy: cutover.precopy,
  drain: cutover.drain,
  stop: cutover.stop,
  snapshot: cutover.snapshot,
  recheck: cutover.recheck,
  switch: cutover.switchRelease,
  launch: cutover.launch,
  verify: cutover.verify,
  watch: cutover.watch,
  commit: cutover.commit,
  halt,
  'restore-data': restoreData,
  'restore-release': restoreRelease,
  relaunch,
  cleanup,
};

/** A step that kills this many workers counts as failed. */
const MAX_DEATHS = 3;

/** These say nothing against the official commit, so an automatic check may try it again. */
const USERS_DOING: CauseCode[] = ['cancelled', 'checkout-changed', 'no-credential'];

function enter(update: Update, step: StepName): void {
  const { journal } = update;
  const change: Partial<Journal> = { step, stepStartedAt: Date.now(), deaths: 0 };
  // This one write is the commit.
  if (step === 'commit') change.outcome = 'updated';
  try {
    update.record(change);
  } catch (error) {
    // Going back must not depend on a disk that can be written.
    const isGoingBack = journal.cause !== undefined && step !== 'done';
    if (!isGoingBack) throw error;
    Object.assign(journal, change);
  }
  log(update.stateDir, step);
}

/** The first failure decides the outcome. Later ones, and those after the commit, are warnings. */
function fail(update: Update, cause: Cause, next: StepName): void {
  const { journal } = update;
  log(update.stateDir, `${journal.step} failed: ${cause.message}`);
  if (journal.outcome) {
    if (!journal.warnings.includes(cause.message)) journal.warnings.push(cause.message);
  } else {
    const unchanged: Outcome = cause.code === 'cancelled' ? 'cancelled' : 'failed';
    journal.outcome = STEPS[next].phase === 'rollback' ? 'rolled-back' : unchanged;
    journal.cause = cause;
    if (!USERS_DOING.includes(cause.code)) journal.failedCommit = journal.commits.official ?? journal.failedCommit;
  }
  enter(update, next);
}

/** Every process of the update died, or at least its supervisor and its worker did. */
function takeOver(update: Update, { supervisor, hostPid }: WorkerOrders): void {
  const { journal } = update;
  const { step } = journal;
  journal.supervisor = supervisor;
  journal.process = hostPid === undefined ? undefined : { pid: hostPid };
  const next = STEPS[step].afterPowerCut;
  if (next === step || journal.outcome) enter(update, next);
  else fail(update, { code: 'interrupted', message: `The update was cut off at the step "${step}".` }, next);
}

async function resume(update: Update, orders: WorkerOrders): Promise<void> {
  const { journal } = update;
  if (journal.step === 'switch' || journal.step === 'restore-release') await clearOwnLocks(journal);
  if (journal.supervisor !== orders.supervisor) return takeOver(update, orders);
  journal.process = orders.launched ?? journal.process;
  if (!orders.afterDeath) return;
  if (journal.deaths + 1 < MAX_DEATHS) return update.record({ deaths: journal.deaths + 1 });
  const message = `The worker died ${MAX_DEATHS} times at the step "${journal.step}".`;
  fail(update, { code: 'interrupted', message }, STEPS[journal.step].onFailure);
}

/** Returns when the update is done, or when the supervisor should start another worker for the rest. */
export async function runSteps(update: Update, orders: WorkerOrders): Promise<void> {
  await resume(update, orders);
  for (let step = update.journal.step; step !== 'done'; step = update.journal.step) {
    const { phase, next, onFailure } = STEPS[step];
    try {
      if (phase === 'prepare') update.cancelled.throwIfAborted();
      enter(update, (await ACTIONS[step](update)) ?? next);
    } catch (error) {
      fail(update, causeOf(error), onFailure);
      if (onFailure === step || update.journal.step === 'done') throw error;
      // A cancelled build may still be running. The supervisor ends the worker's whole group before the cleanup.
      if (phase === 'prepare' && process.connected) return;
    }
  }
}
