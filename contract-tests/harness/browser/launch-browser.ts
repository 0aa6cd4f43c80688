import type { Browser } from 'playwright-core';
import { errorMessage } from '../../../sdk/contracts/error-message.ts';
import { KitError } from '../../../sdk/contracts/kit-error.ts';
import { findBrowser, HOW_TO_GET_A_BROWSER } from './find-browser.ts';

// Playwright already turns off background networking, component updates, sync and the first-run page.
const FLAGS = [
  '--disable-gpu',
  '--disable-quic',
  '--no-proxy-server',
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1',
];

/**
 * Starts the installed browser headless, with an empty profile and no way to resolve a name other than loopback.
 *
 * @example
 * await using browser = await launchBrowser();
 */
export async function launchBrowser(): Promise<Browser> {
  // Playwright is slow to import, and most users of the harness never open a page.
  const { chromium } = await import('playwright-core');
  try {
    const executablePath = findBrowser();
    if (executablePath === undefined) throw new Error('None is installed.');
    // On Ctrl-C Playwright exits the process, which would cut short a caller that is handling the signal itself.
    const handleSIGINT = process.listenerCount('SIGINT') === 0;
    return await chromium.launch({ executablePath, args: FLAGS, handleSIGINT });
  } catch (cause) {
    const message = `Could not start a browser. ${errorMessage(cause)}`;
    throw new KitError('environment', message, HOW_TO_GET_A_BROWSER, { cause });
  }
}
