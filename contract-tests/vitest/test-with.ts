import type { Page } from 'playwright-core';
import { test as base, type TestAPI } from 'vitest';
import type { TestHost } from '../harness/test-host.ts';
import type { TestSession } from '../harness/test-session.ts';
import { lendHost } from './fixtures/host.ts';
import { networkOf } from './fixtures/network.ts';
import { closeWorkerBrowser, type OpenPage, openPageFixture } from './fixtures/open-page.ts';
import { type Seed, seedFixture } from './fixtures/seed.ts';
import type { Network } from './network/network.ts';
import type { SharedHost } from './shared-host.ts';
import type { SuiteOptions } from './suite-options.ts';
import { closeWorkerHost } from './worker-host.ts';

/** What a test can take from its argument. Only what it names is started. */
export interface Fixtures {
  /** The real host with the packed plugin. The tests of a worker share it, one at a time. */
  host: TestHost;
  /** A new conversation, with an empty script. */
  session: TestSession;
  /** DSH's web app, open on `session`. An error in the page fails the test. */
  page: Page;
  openPage: OpenPage;
  seed: Seed;
  network: Network;
}

interface Plumbing {
  dshWorker: undefined;
  dshLoan: SharedHost;
}

/**
 * A `test` whose host is set up in another way. Tests with equal options share a host.
 *
 * @example
 * const test = testWith({ patch: [{ id: 'notes-plugin', config: { limit: 3 } }] });
 */
export function testWith(options: SuiteOptions): TestAPI<Fixtures> {
  // vitest reads what a fixture needs from the destructuring of its first parameter.
  const extended = base.extend<Fixtures & Plumbing>({
    dshWorker: [
      // oxlint-disable-next-line no-empty-pattern
      async ({}, use): Promise<void> => {
        await use(undefined);
        await Promise.all([closeWorkerBrowser(), closeWorkerHost()]);
      },
      { scope: 'worker', auto: true },
    ],
    dshLoan: ({ task, signal }, use) => lendHost(options, { task, signal }, use),
    host: ({ dshLoan }, use) => use(dshLoan.host),
    session: async ({ host }, use) => use(await host.createSession()),
    openPage: ({ host, skip }, use) => openPageFixture(host, skip, use),
    page: async ({ openPage, session }, use) => use(await openPage(session)),
    seed: ({ host, task }, use) => seedFixture(host, task.file.filepath, use),
    network: ({ dshLoan }, use) => use(networkOf(dshLoan, options)),
  });
  return extended as unknown as TestAPI<Fixtures>;
}
