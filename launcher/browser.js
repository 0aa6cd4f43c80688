import { attempt, fail, say } from './child.js';

async function installChromium() {
  const options = { chatter: true, env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' } };
  say("No browser was found. Trying to install Debian's Chromium with apt.");
  // One broken source fails the update, and Chromium may still install from the others.
  const hasApt = (await attempt(['apt-get', 'update', '-qq'], options)) !== undefined;
  if (hasApt) await attempt(['apt-get', 'install', '-y', '-qq', '--no-install-recommends', 'chromium'], options);
}

/** Sees that the browser tests can run, or says that they will be skipped. */
export async function ensureBrowser() {
  // Imported late, because Node 20 cannot load TypeScript.
  const { findBrowser, HOW_TO_GET_A_BROWSER } = await import('../contract-tests/harness/browser/find-browser.ts');
  const hasBrowser = () => {
    try {
      return findBrowser() !== undefined;
    } catch (error) {
      return fail(error.message);
    }
  };

  if (!hasBrowser() && process.getuid?.() === 0) await installChromium();
  if (hasBrowser()) return;
  if (process.env.DSH_KIT_REQUIRE_BROWSER) {
    fail(`DSH_KIT_REQUIRE_BROWSER is set, and there is no browser. ${HOW_TO_GET_A_BROWSER}`);
  }
  say(`There is no browser, so the browser tests will be skipped. ${HOW_TO_GET_A_BROWSER}`);
}
