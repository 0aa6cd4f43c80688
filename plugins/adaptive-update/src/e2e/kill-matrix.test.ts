// Every journal step, against the real host. The variables make the runs longer:
//   UPDATE_KILLS=each    a fresh product for each kill, and a power cut at every step, also with unsynced writes lost
//   UPDATE_KILL_SEED=n   kills at a moment inside the step, not at its start
import { execFile } from 'node:child_process';
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import * as fc from 'fast-check';
import { describe, expect, it, vi } from 'vitest';
import { programPath, statePaths } from '../state/paths.ts';
import { type Phase, type StepName, STEPS } from '../state/steps.ts';
import {
  type Before,
  expectWhollyNew,
  expectWhollyOld,
  NOT_LINUX,
  observe,
  useProducts,
} from '../test-support/expectations.ts';
import { mountImage } from '../test-support/disk-image.ts';
import { until } from '../test-support/own-processes.ts';
import { BUILD, DAMAGE_DATA_AND_CRASH, PREPARE, prepare } from '../test-support/product-source.ts';
import type { Product } from '../test-support/product.ts';
import { writeFiles } from '../test-support/repository.ts';
import { Turnstile } from '../test-support/turnstile.ts';

const ALL_STEPS = (Object.keys(STEPS) as StepName[]).filter((step) => step !== 'done');
const ROLLBACK_STEPS: StepName[] = ['halt', 'restore-data', 'restore-release', 'relaunch'];
const REPAIR_STEPS: StepName[] = ['repair', 'rebuild'];
const FORWARD_STEPS = ALL_STEPS.filter((step) => !ROLLBACK_STEPS.includes(step));
const COMMITTED_STEPS: StepName[] = ['commit', 'cleanup'];

const { UPDATE_KILLS, UPDATE_KILL_SEED } = process.env;
const STEPS_ON_LOSSY_DISK: StepName[] = UPDATE_KILLS === 'each' ? ALL_STEPS : ['commit'];
const inPhase = (phase: Phase) => ALL_STEPS.filter((step) => STEPS[step].phase === phase);
// The steps that prepare share one way back, so the short form takes those that leave the most behind.
const POWER_CUT_GROUPS: StepName[][] = [
  UPDATE_KILLS === 'each' ? inPhase('prepare') : ['install', 'drain'],
  inPhase('cutover'),
  [...inPhase('rollback'), ...inPhase('finish')],
];
const delays = fc.sample(fc.nat(40), { seed: Number(UPDATE_KILL_SEED ?? 0), numRuns: ALL_STEPS.length });

/** Publishes a release whose update passes through these steps. */
function publishFor(product: Product, steps: StepName[]): void {
  const failsUntilRepair = `if (JSON.parse(fs.readFileSync(${JSON.stringify(`${product.stateDir}/journal.json`)})).step === 'build') process.exit(1);\n`;
  const needs = (wanted: StepName[]) => steps.some((step) => wanted.includes(step));
  product.publish({
    'scripts/build.js': needs(REPAIR_STEPS) ? BUILD + failsUntilRepair : BUILD,
    [PREPARE]: needs(ROLLBACK_STEPS) ? DAMAGE_DATA_AND_CRASH : prepare(''),
  });
}

async function goInside(turnstile: Turnstile, step: StepName): Promise<void> {
  if (UPDATE_KILL_SEED === undefined) return;
  turnstile.letThrough();
  await sleep(delays[ALL_STEPS.indexOf(step)]);
}

/** Returns the steps at which a worker was killed. */
async function killWorkerAt(product: Product, steps: StepName[]): Promise<StepName[]> {
  publishFor(product, steps);
  const killed: StepName[] = [];
  using turnstile = await Turnstile.startUpdate(product);
  for (;;) {
    const step = await turnstile.runUntil((now) => steps.includes(now) && !killed.includes(now));
    if (step === 'done') break;
    await goInside(turnstile, step);
    await turnstile.killWorker();
    killed.push(step);
  }
  await product.finished();
  return killed;
}

async function cutPowerAt(product: Product, step: StepName): Promise<Before> {
  const before = await observe(product);
  using turnstile = await Turnstile.startUpdate(product);
  await turnstile.runTo(step);
  await goInside(turnstile, step);
  await product.powerCut();
  return before;
}

/** Starts DSH as the user would, checks that it ends up wholly one release, and says which. */
async function startAgain(product: Product, before: Before): Promise<'old' | 'new'> {
  const wasCommitted = product.journal?.outcome === 'updated';
  product.launch();
  await product.finished();
  await until('DSH', () => product.history().catch(() => undefined));
  await (wasCommitted ? expectWhollyNew : expectWhollyOld)(product, before);
  return wasCommitted ? 'new' : 'old';
}

function releasesAfterCutAt(step: StepName): string[] {
  // A cut inside `watch` may come just after the commit.
  if (step === 'watch' && UPDATE_KILL_SEED !== undefined) return ['old', 'new'];
  return COMMITTED_STEPS.includes(step) ? ['new'] : ['old'];
}

/** One product for each group of steps, or for each step. */
function runsOf(...groups: StepName[][]): { steps: StepName[]; span: string }[] {
  const runs = UPDATE_KILLS === 'each' ? groups.flat().map((step) => [step]) : groups;
  return runs.map((steps) => ({ steps, span: [...new Set([steps[0], steps.at(-1)])].join(' to ') }));
}

describe.skipIf(NOT_LINUX)('an update', () => {
  const products = useProducts();

  it.for(runsOf(FORWARD_STEPS, ROLLBACK_STEPS))('outlives a killed worker at $span', async ({ steps }) => {
    const product = await products.start();
    const before = await observe(product);
    const isBroken = steps.some((step) => ROLLBACK_STEPS.includes(step));

    expect(await killWorkerAt(product, steps)).toEqual(steps);

    expect(product.journal?.outcome).toBe(isBroken ? 'rolled-back' : 'updated');
    await (isBroken ? expectWhollyOld : expectWhollyNew)(product, before);
  });

  it('gives up a step that kills three workers, and brings the old release back', async () => {
    const product = await products.start();
    const before = await observe(product);
    product.publish({ 'scripts/install.js': "process.kill(process.ppid, 'SIGKILL');" });

    expect((await product.update()).cause).toEqual({
      code: 'interrupted',
      message: expect.stringContaining('died 3 times'),
    });
    await expectWhollyOld(product, before);
  });

  it.for(runsOf(...POWER_CUT_GROUPS))(
    'is recovered at the next start after a power cut at $span',
    async ({ steps }) => {
      const product = await products.start();
      for (const step of steps) {
        publishFor(product, [step]);
        const before = await cutPowerAt(product, step);
        expect(await startAgain(product, before), step).toBeOneOf(releasesAfterCutAt(step));
      }
    },
  );

  it.for(STEPS_ON_LOSSY_DISK)(
    'is recovered after a power cut though every unsynced write is lost, at %s',
    async (step, context) => {
      const disk = mountImage(context, 'xfs', 400);
      vi.stubEnv('TMPDIR', disk.path);
      const product = await products.start().finally(() => vi.unstubAllEnvs());
      publishFor(product, [step]);
      disk.sync();
      const before = await cutPowerAt(product, step);
      await disk.loseUnsyncedWrites();
      // The turnstile's pipe is back, since its removal was lost too.
      rmSync(statePaths(product.stateDir).updateLog, { force: true });
      expect(await startAgain(product, before)).toBeOneOf(releasesAfterCutAt(step));
    },
  );

  it('clears the Git locks that a power cut left in the middle of the switch', async () => {
    const product = await products.start();
    product.publish();
    const before = await cutPowerAt(product, 'switch');
    const locks = ['.git/index.lock', '.git/refs/heads/master.lock'];
    writeFiles(product.checkout.path, Object.fromEntries(locks.map((lock) => [lock, ''])));

    await startAgain(product, before);

    expect(locks.filter((lock) => existsSync(join(product.checkout.path, lock)))).toEqual([]);
  });

  it('is recovered by the documented command, if the power is cut just as a broken release starts', async () => {
    const product = await products.start();
    product.publish({ [PREPARE]: DAMAGE_DATA_AND_CRASH });
    const before = await cutPowerAt(product, 'verify');

    const { stderr } = await promisify(execFile)(process.execPath, [programPath(product.stateDir, 'recover')], {
      env: product.env,
    });

    expect(stderr).toContain('Outcome: rolled-back');
    await product.finished();
    await expectWhollyOld(product, before);
  });
});
