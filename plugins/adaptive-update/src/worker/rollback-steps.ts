// Back to exactly what ran before.
import { join } from 'node:path';
import { rewindBranch } from '../release/branch.ts';
import { swapBack } from '../release/swap.ts';
import { restoreHome } from '../snapshot/restore.ts';
import { causeOf } from '../state/cause.ts';
import { displace } from '../state/displace.ts';
import { answeringHosts } from './hosts.ts';
import { guardCheckout, releaseCheckout, swapOf } from './live-release.ts';
import { log } from './log.ts';
import { awaitBoot, isProductAlive, launchProduct, stopProduct } from './product.ts';
import type { Update } from './update.ts';

const LAUNCH_ATTEMPTS = 3;

/** The guard only matters if the power fails as well, so a full disk must not stop the rollback over it. */
function tryToGuard(update: Update): void {
  try {
    guardCheckout(update);
  } catch (error) {
    log(update.stateDir, `Cannot guard the start script: ${causeOf(error).message}`);
  }
}

export async function halt(update: Update): Promise<void> {
  tryToGuard(update);
  await stopProduct(update);
}

export async function restoreData(update: Update): Promise<void> {
  if (!update.journal.tried) return;
  try {
    await restoreHome(update.snapshot, join(update.displacedDir, 'home'));
  } catch (error) {
    // The snapshot may now be the only good copy, so it leaves the folder that later updates prune.
    const saved = join(update.displacedDir, 'snapshot');
    await displace(update.snapshot.copy, saved);
    throw new Error(`DSH Home was not fully restored (${causeOf(error).message}). Its snapshot is in ${saved}.`);
  }
}

export async function restoreRelease(update: Update): Promise<void> {
  const keepAs = `adaptive-update/kept-${update.journal.id}`;
  tryToGuard(update);
  await swapBack(swapOf(update));
  try {
    if (await rewindBranch(update.journal, keepAs)) update.keep(keepAs);
  } catch (error) {
    // The old files are back, and DSH must not stay down over a branch that is locked.
    const fix = `Run "git reset ${update.journal.commits.local}" in the checkout.`;
    update.journal.warnings.push(`The branch was not moved back: ${causeOf(error).message} ${fix}`);
  }
  await releaseCheckout(update);
}

/** Starts the old release, unless it never stopped or the user has started it. */
export async function relaunch(update: Update): Promise<void> {
  for (let attempt = 1; ; attempt++) {
    try {
      if (!isProductAlive(update)) {
        if ((await answeringHosts(update)).length > 0) return;
        // The configured command may be mistyped or fit only the new release. The one that ran before is known to work.
        await launchProduct(update, attempt === 1 ? update.journal.settings.launch : undefined);
      }
      if (!update.journal.process?.nonce) return;
      return await awaitBoot(update);
    } catch (error) {
      if (attempt === LAUNCH_ATTEMPTS || isProductAlive(update)) throw error;
    }
  }
}
