import type { PackedPlugin } from '../../../sdk/tooling/packed-plugin.ts';
import type { HostSetup } from '../../harness/host-setup.ts';
import type { TestHost } from '../../harness/test-host.ts';
import type { Turn } from '../../harness/turn.ts';
import { toResult, type CheckResult } from '../check.ts';
import { locateFinding } from '../live/locate-finding.ts';
import { allBrowserContracts } from './all-browser-contracts.ts';
import type { Baseline } from './baseline.ts';
import { pinChecklistProfile } from './checklist-profile.ts';
import { reportPage, type PageReport } from './page-report.ts';
import { PageTour } from './page-tour.ts';
import { PluginFrames } from './plugin-frames.ts';
import type { SharedBrowser } from './shared-browser.ts';
import { skipBrowserContracts } from './skip-browser-contracts.ts';
import type { Visit } from './visit.ts';
import { WatchedPage } from './watched-page.ts';

export interface BrowserStageParts {
  browser: SharedBrowser;
  setup: HostSetup;
  plugin: PackedPlugin;
  companions: PackedPlugin[];
  screenshots: boolean;
}

export interface BrowserOutcome {
  results: CheckResult[];
  page?: PageReport;
}

/** The browser's part of one live run. Make it before the install: the browser starts, and opens its page, meanwhile. */
export class BrowserStage implements AsyncDisposable {
  readonly #parts: BrowserStageParts;
  readonly #tab: Promise<WatchedPage>;
  readonly #baseline: Promise<Baseline>;
  readonly #prepared: Promise<unknown>;
  #visit: Visit | undefined;

  constructor(parts: BrowserStageParts) {
    const { browser, setup, plugin, companions } = parts;
    pinChecklistProfile(setup, [plugin, ...companions]);
    this.#parts = parts;
    this.#tab = browser.launch().then((started) => WatchedPage.create(started, setup.timeoutMs));
    this.#baseline = browser.baselineOf(setup.runtime);
    // Their failures are thrown where they are awaited.
    this.#prepared = Promise.allSettled([this.#tab, this.#baseline]);
  }

  /** The checklist's session, once it has been played. */
  get sessionId(): string | undefined {
    return this.#visit?.sessionId;
  }

  /** Takes the page through the running host, and resolves with the turns that failed on the way. */
  async visit(host: TestHost): Promise<Turn[]> {
    const { plugin, screenshots } = this.#parts;
    const [tab] = await Promise.all([this.#tab, this.#baseline]);
    try {
      this.#visit = await new PageTour(tab, host, { packageName: plugin.name, screenshots }).run();
      // A plugin may stop a turn on purpose.
      return this.#visit.turns.filter(({ outcome }) => outcome === 'error');
    } finally {
      // An open page would keep calling the plugin's routes through its unload.
      await tab.close();
    }
  }

  async judge(strict: boolean): Promise<BrowserOutcome> {
    const { setup, plugin } = this.#parts;
    const host = setup.runtime.version;
    const visit = this.#visit;
    if (!visit) return { results: skipBrowserContracts(host, 'The host does not run a session with the plugin.') };

    const baseline = await this.#baseline;
    const framesOf = (owner: PackedPlugin): PluginFrames => new PluginFrames(owner, visit.registrations);
    const companions = this.#parts.companions.map((other) => ({ name: other.name, frames: framesOf(other) }));
    const context = { plugin, host, visit, baseline, frames: framesOf(plugin), companions };
    const results: CheckResult[] = [];
    for (const contract of allBrowserContracts) {
      const verdict = contract.check(context);
      const located = Array.isArray(verdict)
        ? await Promise.all(verdict.map((finding) => locateFinding(plugin, finding)))
        : verdict;
      results.push(toResult(contract, host, located, strict));
    }
    return { results, page: reportPage(visit, baseline) };
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.#prepared;
    await (await this.#tab.catch(() => undefined))?.close();
  }
}
