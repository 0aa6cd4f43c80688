import { setTimeout as delay } from 'node:timers/promises';
import type { Browser, Page } from 'playwright-core';
import { errorMessage } from '../../../sdk/contracts/error-message.ts';
import { KitError } from '../../../sdk/contracts/kit-error.ts';
import { APP, BOOT_FAILURE, BOOT_SCREEN, onPageError, selection } from '../../harness/browser/open-page.ts';
import { watchClient } from './in-page/watch-client.ts';
import { watchResources } from './in-page/watch-resources.ts';
import { watchScreen } from './in-page/watch-screen.ts';
import { Screen } from './screen.ts';
import type { PageError } from './visit.ts';

/** Tall enough for the whole conversation with its cards open. */
const VIEWPORT = { width: 1180, height: 1340 };
const JPEG_QUALITY = 70;
/** Playwright starts an error with the call that failed. */
const PAGE_CALL = /^(?:page|browserContext|cdpSession)\.\w+: (.*)/;

/** The page hangs, has crashed, has navigated away or cannot be driven. */
export class PageLost extends Error {}

/** Runs in the page, and gives what it shows once its boot has ended: nothing if that is the app. */
function bootOutcome([app, bootScreen, failure]: readonly [string, string, string]): { shown?: string } | false {
  if (document.querySelector(app)) return {};
  const boot = document.querySelector<HTMLElement>(bootScreen);
  const hasEnded = boot ? boot.textContent.includes(failure) : document.readyState === 'complete';
  return hasEnded && { shown: document.body?.innerText ?? '' };
}

/** A page with the kit's probes in it. It can be made before there is a host to show. */
export class WatchedPage {
  readonly page: Page;
  readonly screen: Screen;
  readonly errors: PageError[] = [];
  readonly timeoutMs: number;
  #doing = 'loading';

  private constructor(page: Page, timeoutMs: number) {
    this.page = page;
    this.screen = new Screen(page);
    this.timeoutMs = timeoutMs;
    onPageError(page, (text, loggedAt) => this.errors.push({ text, loggedAt, during: this.#doing }));
  }

  static async create(browser: Browser, timeoutMs: number): Promise<WatchedPage> {
    const context = await browser.newContext({ locale: 'en-US', reducedMotion: 'reduce', viewport: VIEWPORT });
    context.setDefaultTimeout(0);
    await Promise.all([watchClient, watchResources, watchScreen].map((probe) => context.addInitScript(probe)));
    return new WatchedPage(await context.newPage(), timeoutMs);
  }

  /** Bounds one step. Errors in the page are labelled with it until the next one. */
  async during<Value>(doing: string, work: () => Promise<Value>): Promise<Value> {
    this.#doing = doing;
    const timer = new AbortController();
    const overdue = delay(this.timeoutMs, undefined, { signal: timer.signal }).then(() => {
      throw new PageLost(`The page was still ${doing} after ${this.timeoutMs / 1000} s.`);
    });
    try {
      return await Promise.race([work(), overdue]);
    } catch (thrown) {
      if (!this.page.context().browser()?.isConnected()) {
        throw new KitError(
          'environment',
          `The browser ended while the page was ${doing}.`,
          'Check the free memory, and run again.',
        );
      }
      const cause = PAGE_CALL.exec(errorMessage(thrown))?.[1];
      throw cause === undefined ? thrown : new PageLost(`The page failed while ${doing}: ${cause}`);
    } finally {
      timer.abort();
    }
  }

  /** Opens the app on a session. Resolves with what the page shows in its place, if it does not start. */
  async load(loginUrl: string, sessionId: string): Promise<string | undefined> {
    const { page } = this;
    const markers = [APP, BOOT_SCREEN, BOOT_FAILURE] as const;
    await page.addInitScript((items) => {
      if (window === window.top) for (const { name, value } of items) localStorage.setItem(name, value);
    }, selection({ sessionId }));
    await page.goto(loginUrl, { waitUntil: 'commit' });
    await page.waitForFunction(bootOutcome, markers);
    // The failure screen names the plugin first, and gives the reason a moment later.
    await this.screen.settle();
    const outcome = await page.evaluate(bootOutcome, markers);
    return outcome ? outcome.shown : undefined;
  }

  async screenshot(): Promise<string> {
    // Playwright's own call first waits for fonts and prepares every frame, which takes longer than the picture.
    const devtools = await this.page.context().newCDPSession(this.page);
    return (await devtools.send('Page.captureScreenshot', { format: 'jpeg', quality: JPEG_QUALITY })).data;
  }

  close(): Promise<void> {
    return this.page.context().close();
  }
}
