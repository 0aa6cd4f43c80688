import type { Browser, Page } from 'playwright-core';
import { afterAll, beforeAll } from 'vitest';
import {
  launchBrowser,
  openPage,
  type PageOptions,
  type StartedHost,
  startHost,
} from '../../../contract-tests/testing.ts';
import { fixture } from './fixtures.ts';

/** One real host with these fixture plugins, and one browser, for the tests of a suite. */
export function liveApp(plugins: string[]) {
  let host: StartedHost;
  let browser: Browser;
  beforeAll(async () => {
    browser = await launchBrowser();
    host = await startHost({ plugins: plugins.map(fixture) });
  });
  afterAll(() => Promise.all([browser?.close(), host?.close()]));

  return {
    get host() {
      return host;
    },
    get browser() {
      return browser;
    },
    open: (options: PageOptions) => openPage(browser, host, options),
    /** A session with one round for each prompt, answered with `Re: <prompt>`. */
    async converse(...prompts: string[]) {
      const session = await host.createSession();
      for (const prompt of prompts) {
        session.script({ text: `Re: ${prompt}` });
        await session.prompt(prompt);
      }
      return session;
    },
  };
}

export const rows = (page: Page, kind: string) => page.locator(`[data-chat-flow-kind="${kind}"]:visible`);
