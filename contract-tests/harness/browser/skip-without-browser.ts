import { findBrowser, HOW_TO_GET_A_BROWSER } from './find-browser.ts';

/**
 * Whether a test file should skip its browser tests; if so, a process warning says how to get a browser. With
 * `DSH_KIT_REQUIRE_BROWSER` set it throws instead, so that CI cannot pass by skipping.
 *
 * @example
 * describe.skipIf(skipWithoutBrowser())('the settings page', () => { … });
 */
export function skipWithoutBrowser(): boolean {
  if (findBrowser() !== undefined) return false;
  if (process.env.DSH_KIT_REQUIRE_BROWSER) {
    throw new Error(`DSH_KIT_REQUIRE_BROWSER is set, but no browser was found. ${HOW_TO_GET_A_BROWSER}`);
  }
  process.emitWarning(`Skipping the browser tests: no browser was found. ${HOW_TO_GET_A_BROWSER}`);
  return true;
}
