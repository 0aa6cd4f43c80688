import type { Browser } from 'playwright-core';
import { errorMessage } from '../../../sdk/contracts/error-message.ts';
import { KitError } from '../../../sdk/contracts/kit-error.ts';
import { registerCleanup } from '../../../sdk/tooling/cleanup.ts';
import { findBrowser, HOW_TO_GET_A_BROWSER } from '../../harness/browser/find-browser.ts';
import { launchBrowser } from '../../harness/browser/launch-browser.ts';
import type { HostRuntime } from '../../hosts/host-runtime.ts';
import type { Baseline } from './baseline.ts';

/** One browser for all the plugins and hosts of a test. It starts when it is first asked for. */
export class SharedBrowser implements AsyncDisposable {
  readonly #baselines = new Map<string, Promise<Baseline>>();
  #browser: Promise<Browser> | undefined;
  readonly #close = registerCleanup(() => this.#closeBrowser());

  launch(): Promise<Browser> {
    return (this.#browser ??= launchBrowser());
  }

  baselineOf(runtime: HostRuntime): Promise<Baseline> {
    const baseline = this.#baselines.get(runtime.fingerprint) ?? this.#loadBaseline(runtime);
    this.#baselines.set(runtime.fingerprint, baseline);
    return baseline;
  }

  async #loadBaseline(runtime: HostRuntime): Promise<Baseline> {
    const { ensureBaseline } = await import('./baseline.ts');
    return ensureBaseline(await this.launch(), runtime);
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.#close();
  }

  async #closeBrowser(): Promise<void> {
    // A failure to start has been thrown to whoever asked for it.
    const browser = await this.#browser?.catch(() => undefined);
    await browser?.close();
  }
}

function hasBrowser(): boolean {
  try {
    return findBrowser() !== undefined;
  } catch (cause) {
    throw new KitError('environment', errorMessage(cause), HOW_TO_GET_A_BROWSER, { cause });
  }
}

/** Why the browser contracts will not run, if they will not. With `DSH_KIT_REQUIRE_BROWSER`, none found is an error. */
export function reasonForNoBrowser(isWanted: boolean): string | undefined {
  if (!isWanted) return 'The browser is turned off (--no-browser).';
  if (hasBrowser()) return undefined;
  if (!process.env.DSH_KIT_REQUIRE_BROWSER) return `No browser was found. ${HOW_TO_GET_A_BROWSER}`;
  throw new KitError('environment', 'DSH_KIT_REQUIRE_BROWSER is set, but no browser was found.', HOW_TO_GET_A_BROWSER);
}
