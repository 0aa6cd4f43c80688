import { join } from 'node:path';
import { type HostPage, launchBrowser, openPage, startHost } from 'dsh-plugin-kit/testing';
import { type Bench, median, type Ratio, time } from './measure.ts';

const PLUGIN = 'client-showcase';
const ROUNDS = Number(process.env.DSH_KIT_BENCH_ROUNDS ?? 1000);
const SAMPLES = 5;
/** The chat opens on its last page. Scrolling back is what makes it large. */
const OLDER_PAGES = 8;

async function loadOlderPages({ page }: HostPage): Promise<void> {
  const prompts = page.locator('[data-chat-flow-kind=user]');
  for (let loaded = 0; loaded < OLDER_PAGES; loaded++) {
    const count = await prompts.count();
    await page.locator('[data-chat-flow] > div > button').first().dispatchEvent('click');
    await page.waitForFunction(
      (before) => document.querySelectorAll('[data-chat-flow-kind=user]').length > before,
      count,
    );
  }
}

const bench: Bench = async () => {
  await using browser = await launchBrowser();
  await using host = await startHost({ plugins: [join(import.meta.dirname, '../fixtures/plugins/sdk', PLUGIN)] });
  const session = await host.createSession();
  for (let round = 1; round <= ROUNDS; round++) await session.prompt(`Round ${round}`);

  async function visit(withPlugin: boolean): Promise<{ open: number; scroll: number }> {
    await (withPlugin ? host.enable(PLUGIN) : host.disable(PLUGIN));
    const start = performance.now();
    await using tab = await openPage(browser, host, { sessionId: session.id });
    await tab.page.waitForFunction(() => document.querySelector('[data-chat-flow-kind=turn-tail]'));
    const open = performance.now() - start;
    const hasActions = (await tab.page.locator('.dsh-kit-action').count()) > 0;
    if (hasActions !== withPlugin) throw new Error(`The page did not follow the switch of ${PLUGIN}.`);
    return { open, scroll: await time(() => loadOlderPages(tab)) };
  }

  await visit(false);
  const samples: Record<'ours' | 'baseline', Awaited<ReturnType<typeof visit>>>[] = [];
  for (let sample = 0; sample < SAMPLES; sample++)
    samples.push({ ours: await visit(true), baseline: await visit(false) });

  const ratio = (name: string, part: 'open' | 'scroll'): Ratio => ({
    name,
    baselineName: 'no plugin',
    ours: median(samples.map((sample) => sample.ours[part])),
    baseline: median(samples.map((sample) => sample.baseline[part])),
    unit: 'ms',
  });
  return [
    { ...ratio(`Open a ${ROUNDS}-round chat with every chat helper in use`, 'open'), target: 1.1 },
    ratio(`Load ${OLDER_PAGES} earlier pages of it`, 'scroll'),
  ];
};

export default bench;
