import type { Browser, Page } from 'playwright-core';
import { KitError } from '../../../sdk/contracts/kit-error.ts';

/** The part of a running host that a page needs. */
export interface PageHost {
  url: string;
  /** The address with the launch token, on hosts that ask for a login. */
  loginUrl?: string | undefined;
}

/** How {@link openPage} opens the app. */
export interface PageOptions {
  /** The conversation to show. */
  sessionId?: string;
  /** The browser's language, which DSH follows. Default `en`. */
  locale?: 'en' | 'zh';
  /** The system theme, which DSH follows. Default `light`. */
  colorScheme?: 'light' | 'dark';
}

/** DSH's web app, open in a browser profile of its own. */
export interface HostPage extends AsyncDisposable {
  page: Page;
  /** Uncaught errors, unhandled rejections and `console.error` calls so far, with their stacks. */
  errors: string[];
  close(): Promise<void>;
}

export const BOOT_SCREEN = '[data-dsh-boot]';
export const BOOT_FAILURE = 'Failed to load plugins';
export const APP = '[data-slot="root"]';
const TIMEOUT_MS = 60_000;

/**
 * Opens the host's web app and waits until it has loaded every plugin. Throws if it shows its failure screen instead.
 *
 * @example
 * await using tab = await openPage(browser, host, { sessionId: session.id });
 * await tab.page.getByRole('button', { name: 'Pin' }).click();
 * expect(tab.errors).toEqual([]);
 */
export async function openPage(browser: Browser, host: PageHost, options: PageOptions = {}): Promise<HostPage> {
  const context = await browser.newContext({
    locale: options.locale === 'zh' ? 'zh-CN' : 'en-US',
    colorScheme: options.colorScheme ?? 'light',
    reducedMotion: 'reduce',
    permissions: ['clipboard-read', 'clipboard-write'],
    storageState: { cookies: [], origins: [{ origin: new URL(host.url).origin, localStorage: selection(options) }] },
  });
  const close = (): Promise<void> => context.close();
  try {
    context.setDefaultTimeout(TIMEOUT_MS);
    const page = await context.newPage();
    const errors: string[] = [];
    onPageError(page, (text) => errors.push(text));
    await page.goto(host.loginUrl ?? host.url, { waitUntil: 'commit' });
    await waitForApp(page, errors);
    return { page, errors, close, [Symbol.asyncDispose]: close };
  } catch (error) {
    await close();
    throw error;
  }
}

/** The local storage that makes the app open on a session. */
export function selection({ sessionId }: PageOptions): { name: string; value: string }[] {
  return sessionId === undefined ? [] : [{ name: 'dsh.sessions.current', value: JSON.stringify({ sessionId }) }];
}

/** Hears uncaught errors and unhandled rejections, and calls of `console.error` with the frame that made each. */
export function onPageError(page: Page, listener: (text: string, loggedAt?: string) => void): void {
  page.on('pageerror', (error) => listener(error.stack || `${error.name}: ${error.message}`));
  page.on('console', (message) => {
    // The browser logs each failed request too, with no arguments. A refusal that the page handles is no fault.
    if (message.type() !== 'error' || message.args().length === 0) return;
    const { url, lineNumber, columnNumber } = message.location();
    listener(message.text(), `${url}:${lineNumber + 1}:${columnNumber + 1}`);
  });
}

async function waitForApp(page: Page, errors: string[]): Promise<void> {
  const failure = page.locator(BOOT_SCREEN, { hasText: BOOT_FAILURE });
  await page.locator(APP).or(failure).first().waitFor({ state: 'attached' });
  if ((await failure.count()) === 0) return;

  const screen = (await failure.innerText()).replaceAll(/\s+/g, ' ');
  throw new KitError(
    'plugin',
    [`The web app did not start. It shows: ${screen}`, ...errors].join('\n'),
    'Fix the client half that the message names: it must load, and its apply must not throw or wait for a missing service.',
  );
}
