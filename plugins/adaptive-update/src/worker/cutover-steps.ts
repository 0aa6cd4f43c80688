// From a sealed release to one that serves users. Everything from `stop` to `watch` is downtime.
import { setTimeout as sleep } from 'node:timers/promises';
import { assertCheckoutUnchanged } from '../git/checkout.ts';
import { advanceBranch } from '../release/branch.ts';
import { swapIn } from '../release/swap.ts';
import { assertCanSnapshot, assertFreeSpace, MARGIN_BYTES } from '../snapshot/capacity.ts';
import { UpdateError } from '../state/cause.ts';
import { recorded } from '../state/journal.ts';
import type { StepName } from '../state/steps.ts';
import { answeringHosts, askHost, askStartingHost, checkedInHosts, startingHost } from './hosts.ts';
import { guardCheckout, releaseCheckout, swapOf } from './live-release.ts';
import { isAlive, waitUntil } from './processes.ts';
import * as product from './product.ts';
import type { StepAction, Update } from './update.ts';

const IDLE_POLL_MS = 250;

export async function precopy({ journal, paths, snapshot, cancelled }: Update): Promise<void> {
  await snapshot.discard();
  await assertCanSnapshot(snapshot.home, paths.snapshots, journal.settings.snapshot);
  await snapshot.catchUp(cancelled);
  snapshot.saveIndex();
}

/** Waits for as long as it takes, then does all that can be done ahead of the stop. */
export async function drain(update: Update): Promise<void> {
  const { journal, snapshot, cancelled } = update;
  await assertCheckoutUnchanged(journal);
  while (!(await askStartingHost(update, 'isIdle'))) {
    cancelled.throwIfAborted();
    await sleep(IDLE_POLL_MS);
  }
  const others = (await answeringHosts(update)).filter(({ pid }) => pid !== journal.process?.pid);
  if (others.length > 0) {
    throw new UpdateError('interrupted', `Another DSH (process ${others[0]?.pid}) uses this home. Close it first.`);
  }
  journal.baseline = await askStartingHost(update, 'baseline');
  await snapshot.catchUp(cancelled);
  snapshot.saveIndex();
  assertFreeSpace(update.snapshotDir, MARGIN_BYTES / 2, 'The cutover');
  await assertCheckoutUnchanged(journal);
  cancelled.throwIfAborted();
}

export async function stop(update: Update): Promise<StepName | void> {
  const { pid } = recorded(update.journal.process);
  const host = startingHost(update);
  // No answer may mean that DSH is already shutting down, at the word of a worker that has since died.
  const agreed = host && (await askHost(host, 'stopIfIdle').catch(() => undefined));
  if (agreed === false) return 'drain';
  if (agreed) await product.killIfStillAlive(pid);
  else if (!(await waitUntil(() => !isAlive(pid), product.EXIT_TIMEOUT_MS))) {
    throw new UpdateError('interrupted', 'DSH did not answer when it was asked to stop.');
  }
  update.journal.process = undefined;
}

export async function snapshot(update: Update): Promise<void> {
  await update.snapshot.catchUp();
}

export async function recheck(update: Update): Promise<void> {
  await assertCheckoutUnchanged(update.journal);
  const [restarted] = await answeringHosts(update);
  if (restarted) throw new UpdateError('interrupted', 'Something else started DSH again during the update.');
}

export async function switchRelease(update: Update): Promise<void> {
  guardCheckout(update);
  await advanceBranch(update.journal);
  await swapIn(swapOf(update));
  update.journal.tried = true;
}

/** A release that failed may not boot far enough to recover, so its guard goes up before the journal moves on. */
function onTrial(action: StepAction): StepAction {
  return async (update) => {
    try {
      await action(update);
    } catch (error) {
      guardCheckout(update);
      throw error;
    }
  };
}

export const launch = onTrial(async (update) => {
  await product.stopProduct(update);
  await releaseCheckout(update);
  await product.launchProduct(update, update.journal.settings.launch);
});

export const verify = onTrial(product.awaitBoot);

/** The slower checks run during the survival time, where they add no downtime. */
export const watch = onTrial(async (update) => {
  const { settings, baseline } = update.journal;
  const host = await product.launchedHost(update);
  const died = waitUntil(() => !product.isProductAlive(update) || !isAlive(host.pid), settings.survivalMs);
  await product.asLaunchCheck(update, askHost(host, 'checkServing', [baseline.sessions], settings.readyTimeoutMs));
  if (await died) throw await product.launchFailure(update, 'DSH exited soon after it had started.');
  await product.awaitBoot(update);
});

/** DSH would admit users at its next look at the journal. This spares them the wait. */
export async function commit(update: Update): Promise<void> {
  await Promise.allSettled(checkedInHosts(update).map((host) => askHost(host, 'refresh', [], 5000)));
}
