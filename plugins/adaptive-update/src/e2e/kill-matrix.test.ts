// Every journal step, against the real host. The variables make the runs longer:
//   UPDATE_KILLS=each    one whole update for each killed worker, not one update in which every step's worker dies
//   UPDATE_KILL_SEED=n   kills at a moment inside the step, not at its start
import { execFile } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { programPath } from '../state/paths.ts';
import { type StepName, STEPS } from '../state/steps.ts';
import {
  type Before,
  expectWhollyNew,
  expectWhollyOld,
  NOT_LINUX,
  observe,
  useProducts,
} from '../test-support/expectations.ts';
import { until } from '../test-support/own-processes.ts';
import { DAMAGE_DATA_AND_CRASH, PREPARE } from '../test-support/product-source.ts';
import type { Product } from '../test-support/product.ts';
import { Turnstile } from '../test-support/turnstile.ts';

const ALL_STEPS = (Object.keys(STEPS) as StepName[]).filter((step) => step !== 'done');
const ROLLBACK_STEPS: StepName[] = ['halt', 'restore-data', 'restore-release', 'relaunch'];
const REPAIR_STEPS: StepName[] = ['repair', 'rebuild'];
const FORWARD_STEPS = ALL_STEPS.filter((step) => !ROLLBACK_STEPS.includes(step));
const COMMITTED_STEPS: StepName[] = ['commit', 'cleanup'];

const { UPDATE_KILLS, UPDATE_KILL_SEED } = process.env;
const delays = fc.sample(fc.nat(40), { seed: Number(UPDATE_KILL_SEED ?? 0), numRuns: ALL_STEPS.length });

/** Publishes a release whose update passes through these steps. */
function publishFor(product: Product, steps: StepName[]): void {
  const failsUntilRepair = `if (JSON.parse(fs.readFileSync(${JSON.stringify(`${product.stateDir}/journal.json`)})).step === 'build') process.exit(1);\n`;
  const build = product.upstream.read('scripts/build.js');
  product.publish({
    ...(steps.some((step) => REPAIR_STEPS.includes(step)) && { 'scripts/build.js': build + failsUntilRepair }),
    ...(steps.some((step) => ROLLBACK_STEPS.includes(step)) && { [PREPARE]: DAMAGE_DATA_AND_CRASH }),
  });
}

async function goInside(turnstile: Turnstile, step: StepName): Promise<void> {
  if (UPDATE_KILL_SEED === undefined) return;
  turnstile.letThrough();
  await sleep(delays[ALL_STEPS.indexOf(step)]);
}

async function killWorkerAt(product: Product, steps: StepName[]): Promise<void> {
  const before = await observe(product);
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
  const journal = await product.finished();

  expect(killed).toEqual(steps);
  if (!steps.some((step) => ROLLBACK_STEPS.includes(step))) return expectWhollyNew(product, before);
  expect(journal.outcome).toBe('rolled-back');
  return expectWhollyOld(product, before);
}

async function cutPowerAt(product: Product, step: StepName, release: StepName[] = [step]): Promise<Before> {
  const before = await observe(product);
  publishFor(product, release);
  using turnstile = await Turnstile.startUpdate(product);
  await turnstile.runTo(step);
  await goInside(turnstile, step);
  await product.powerCut();
  return before;
}

async function expectRecoveryAtNextStart(product: Product, before: Before): Promise<void> {
  const wasCommitted =
    product.journal?.cause === undefined && [...COMMITTED_STEPS, 'done'].includes(product.journal!.step);
  product.launch();
  await product.finished();
  await until('DSH', () => product.history().catch(() => undefined));
  await (wasCommitted ? expectWhollyNew(product, before) : expectWhollyOld(product, before));
}

describe.skipIf(NOT_LINUX)('killing the worker', () => {
  const products = useProducts();
  const runs = UPDATE_KILLS === 'each' ? ALL_STEPS.map((step) => [step]) : [FORWARD_STEPS, ROLLBACK_STEPS];

  it.for(runs.map((steps) => ({ steps, names: steps.join(', ') })))(
    'recovers by itself at $names',
    async ({ steps }) => {
      await killWorkerAt(await products.start(), steps);
    },
  );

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
});

describe.skipIf(NOT_LINUX)('a power cut', () => {
  const products = useProducts();

  it.for(ALL_STEPS)('is recovered at the next start, at %s', async (step) => {
    const product = await products.start();
    await expectRecoveryAtNextStart(product, await cutPowerAt(product, step));
  });

  it('is recovered by the documented command, if it comes just as a broken release starts', async () => {
    const product = await products.start();
    const before = await cutPowerAt(product, 'verify', ['halt']);

    const { stderr } = await promisify(execFile)(process.execPath, [programPath(product.stateDir, 'recover')], {
      env: product.env,
    });

    expect(stderr).toContain('Outcome: rolled-back');
    await product.finished();
    await expectWhollyOld(product, before);
  });
});
