import { join } from 'node:path';
import { launchBrowser, openPage, startHost, testPlugins } from 'dsh-plugin-kit/testing';
import { type Bench, median, time } from './measure.ts';

const PLUGIN = join(import.meta.dirname, '../fixtures/plugins/static/healthy-client');
const SAMPLES = Number(process.env.DSH_KIT_BENCH_ROUNDS ?? 5);

async function test(browser: boolean): Promise<void> {
  const { ok, runs } = await testPlugins([PLUGIN], { browser, screenshots: true });
  if (!ok || (runs[0]?.page !== undefined) !== browser) throw new Error('The test did not go as the bench expects.');
}

/** The stage's cost is all that it adds to a test: launch, session, checklist, Settings, unload and screenshots. */
const bench: Bench = async () => {
  await using host = await startHost();
  const session = await host.createSession();
  await session.prompt('Hello.');

  async function openOnce(): Promise<void> {
    await using browser = await launchBrowser();
    const { page } = await openPage(browser, host, { sessionId: session.id });
    await page.waitForFunction(() => document.querySelector('[data-turn-tail]'));
  }

  await test(true);
  await openOnce();
  const samples: { added: number; open: number }[] = [];
  for (let sample = 0; sample < SAMPLES; sample++) {
    const added = (await time(() => test(true))) - (await time(() => test(false)));
    samples.push({ added, open: await time(openOnce) });
  }
  return [
    {
      name: 'What the browser stage adds to a test',
      baselineName: "the host's page opened once in a new browser",
      ours: median(samples.map(({ added }) => added)),
      baseline: median(samples.map(({ open }) => open)),
      unit: 'ms',
      target: 3,
    },
  ];
};

export default bench;
