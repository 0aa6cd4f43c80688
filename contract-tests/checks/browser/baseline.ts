import { existsSync, readFileSync } from 'node:fs';
import type { Browser } from 'playwright-core';
import { errorMessage } from '../../../sdk/contracts/error-message.ts';
import { KitError } from '../../../sdk/contracts/kit-error.ts';
import { writeWhole } from '../../../sdk/tooling/write-whole.ts';
import { createHostSetup, hostStatePath } from '../../harness/host-setup.ts';
import { TestHost } from '../../harness/test-host.ts';
import type { HostRuntime } from '../../hosts/host-runtime.ts';
import { startScriptedModel } from '../../model/start-scripted-model.ts';
import { allChecklistItems } from './all-browser-contracts.ts';
import { pinChecklistProfile } from './checklist-profile.ts';
import type { ModelOffer } from './checklist-session.ts';
import { errorIdentity } from './error-identity.ts';
import { PageTour } from './page-tour.ts';
import type { Visit } from './visit.ts';
import { WatchedPage } from './watched-page.ts';

const FORMAT = 1;
const TIMEOUT_MS = 120_000;

/** What a host's page does with no plugin. */
export interface Baseline {
  /** The checklist items that it shows. */
  shown: string[];
  /** The identities of the errors that it has by itself. */
  errors: string[];
  opensSettings: boolean;
  offer: ModelOffer | undefined;
}

function failureOf(visit: Visit): string | undefined {
  const { startFailure, interruption, turns } = visit;
  const unfinished = turns.find(({ outcome }) => outcome !== 'completed');
  if (unfinished) return `A turn ended as "${unfinished.outcome}". ${unfinished.error?.message ?? ''}`;
  if (startFailure !== undefined) return `It does not start. ${startFailure}`;
  return interruption ?? (shownIn(visit).length === 0 ? 'The kit finds no conversation on it.' : undefined);
}

async function visitBareHost(browser: Browser, runtime: HostRuntime): Promise<Visit> {
  await using model = await startScriptedModel();
  using setup = createHostSetup(runtime, model.url, { timeoutMs: TIMEOUT_MS });
  pinChecklistProfile(setup, []);
  const host = new TestHost(setup, model);
  const tab = await WatchedPage.create(browser, TIMEOUT_MS);
  try {
    await host.start();
    const visit = await new PageTour(tab, host, { screenshots: false }).run();
    const failure = failureOf(visit);
    if (failure !== undefined) throw new Error(failure);
    return visit;
  } catch (cause) {
    if (cause instanceof KitError && cause.blame === 'environment') throw cause;
    const message = `The web page of DSH ${runtime.version} fails with no plugin installed. ${errorMessage(cause)}`;
    throw new KitError('host', message, 'Choose another host with --host, or run with --no-browser.', { cause });
  } finally {
    await Promise.all([tab.close(), host.stop({ kill: true })]);
  }
}

function shownIn({ observations }: Visit): string[] {
  return Object.entries(observations).flatMap(([id, item]) => ('seen' in item && item.seen ? id : []));
}

async function recordBaseline(browser: Browser, runtime: HostRuntime): Promise<Baseline> {
  const first = await visitBareHost(browser, runtime);
  // A stored miss excuses every later plugin, so it must happen twice.
  const isWhole = shownIn(first).length === allChecklistItems.length && first.sawSettings;
  const visits = isWhole ? [first] : [first, await visitBareHost(browser, runtime)];
  return {
    shown: [...new Set(visits.flatMap(shownIn))],
    errors: [...new Set(visits.flatMap(({ errors }) => errors.map(({ text }) => errorIdentity(text))))],
    opensSettings: visits.some(({ sawSettings }) => sawSettings),
    offer: first.offer,
  };
}

/** Visits a host with no plugin, once for each host and browser version. Throws a KitError that blames the host. */
export async function ensureBaseline(browser: Browser, runtime: HostRuntime): Promise<Baseline> {
  const path = hostStatePath(runtime, `page-baseline-v${FORMAT}-${browser.version()}.json`);
  if (existsSync(path)) return JSON.parse(readFileSync(path, 'utf8')) as Baseline;
  const baseline = await recordBaseline(browser, runtime);
  writeWhole(path, JSON.stringify(baseline));
  return baseline;
}
