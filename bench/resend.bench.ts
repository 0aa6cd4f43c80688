// The resend plugin in Chromium on the real host: from a click to the model's request, and what it adds to opening a chat.
import { once } from 'node:events';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { launchBrowser, openPage, startHost, type TestHost, type TestSession } from 'dsh-plugin-kit/testing';
import type { Browser, Locator } from 'playwright-core';
import { type Bench, median, type Ratio } from './measure.ts';

const PLUGIN = 'dsh-kit-resend';
const LONG = Number(process.env.DSH_KIT_BENCH_ROUNDS ?? 1000);
const SAMPLES = 9;
/** A switch of chat is timed in whole frames, and lasts only five or six, so it needs more samples. */
const VISITS = 21;
/** Lets the page and the host finish what the last turn left them, so that it is not counted against the next. */
const REST_MS = 500;
const TWIN = 'Twin';

type Visit = Record<'load' | 'pick', number>;

/** Plays the rounds, and regenerates one in 20, so that there is something to hide. */
async function extend(host: TestHost, session: TestSession, rounds: number): Promise<void> {
  for (let round = 1; round <= rounds; round++) {
    const { entries } = await session.prompt(`Round ${round}`);
    // The scripted model would otherwise keep every request, each with all rounds before it.
    host.model.requests.length = 0;
    if (round % 20 !== 5) continue;
    const seq = entries.findLast(({ event }) => event.type === 'assistant/message')?.event.seq;
    const body = JSON.stringify({ sessionId: session.id, seq });
    await host.fetch('/api/plugins/resend/regenerate', {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body,
    });
    await session.waitForTurn();
  }
}

async function clickToRequest(host: TestHost, session: TestSession, button: Locator): Promise<number> {
  await button.waitFor();
  await setTimeout(REST_MS);
  const requestedAt = once(host.model, 'request').then(() => Date.now());
  const clickedAt = await button.evaluate((element: HTMLElement) => {
    const now = Date.now();
    element.click();
    return now;
  });
  const elapsed = (await requestedAt) - clickedAt;
  await session.waitForTurn();
  await setTimeout(REST_MS);
  return elapsed;
}

async function compareClicks(browser: Browser, host: TestHost, session: TestSession, rounds: number): Promise<Ratio> {
  await using tab = await openPage(browser, host, { sessionId: session.id });
  const button = (name: string): Locator => tab.page.getByRole('button', { name, exact: true }).last();
  const ours: number[] = [];
  const ordinary: number[] = [];
  for (let sample = 0; sample <= SAMPLES; sample++) {
    await tab.page.locator('[data-composer-card] textarea').fill('One more');
    ordinary.push(await clickToRequest(host, session, button('Send message')));
    ours.push(await clickToRequest(host, session, button('Regenerate')));
  }
  return {
    name: `From Regenerate to the model's request, ${rounds} rounds`,
    baselineName: 'An ordinary prompt',
    ours: median(ours.slice(1)),
    baseline: median(ordinary.slice(1)),
    unit: 'ms',
    target: 1.5,
  };
}

/** Resolves at the first frame that has the other chat's last prompt. Runs in the page. */
async function switchChat(item: HTMLElement, lastPrompt: string): Promise<number> {
  const start = performance.now();
  item.click();
  const isShown = (): boolean => document.querySelector('[data-chat-flow]')?.textContent.includes(lastPrompt) ?? false;
  while (!isShown()) await new Promise(requestAnimationFrame);
  return performance.now() - start;
}

/** Loads the app on one long chat, and then picks its twin in the sidebar. */
async function visit(browser: Browser, host: TestHost, session: TestSession, withPlugin: boolean): Promise<Visit> {
  await (withPlugin ? host.enable(PLUGIN) : host.disable(PLUGIN));
  await using tab = await openPage(browser, host, { sessionId: session.id });
  const shown = await tab.page.waitForFunction(() => document.querySelector('[data-turn-tail]') && performance.now());
  const hasActions = (await tab.page.locator('.dsh-kit-action').count()) > 0;
  if (hasActions !== withPlugin) throw new Error(`The page did not follow the switch of ${PLUGIN}.`);
  await setTimeout(REST_MS);
  const pick = await tab.page.getByRole('treeitem', { name: TWIN }).last().evaluate(switchChat, TWIN);
  return { load: Number(await shown.jsonValue()), pick };
}

async function compareOpening(browser: Browser, host: TestHost, session: TestSession): Promise<Ratio[]> {
  const { sessionId } = await host.rpc<{ sessionId: string }>('session.fork', { sessionId: session.id });
  await host.session(sessionId).prompt(TWIN);
  await host.rpc('session.rename', { sessionId, title: TWIN });
  const ours: Visit[] = [];
  const without: Visit[] = [];
  for (let sample = 0; sample < VISITS; sample++) {
    without.push(await visit(browser, host, session, false));
    ours.push(await visit(browser, host, session, true));
  }
  const ratio = (name: string, part: keyof Visit): Ratio => ({
    name,
    baselineName: 'No plugin',
    ours: median(ours.map((sample) => sample[part])),
    baseline: median(without.map((sample) => sample[part])),
    unit: 'ms',
    target: 1.1,
  });
  return [
    ratio(`Load the app on a ${LONG}-round chat, with resend`, 'load'),
    ratio(`Open a ${LONG}-round chat from the sidebar, with resend`, 'pick'),
  ];
}

const bench: Bench = async () => {
  await using browser = await launchBrowser();
  await using host = await startHost({ plugins: [join(import.meta.dirname, '../plugins/resend')] });
  const short = await host.createSession();
  await extend(host, short, 10);
  const atTen = await compareClicks(browser, host, short, 10);

  const long = await host.createSession();
  await extend(host, long, LONG);
  const opening = await compareOpening(browser, host, long);
  return [atTen, await compareClicks(browser, host, long, LONG), ...opening];
};

export default bench;
