import { errorMessage } from '../../sdk/contracts/error-message.ts';
import { KitError } from '../../sdk/contracts/kit-error.ts';
import { gistOf } from '../checks/live/evidence.ts';
import { HostFailure, HostRefusal } from '../harness/host-failure.ts';
import type { Resource, RowReport } from '../harness/probe/protocol.ts';
import type { OnDevEvent } from './dev-event.ts';
import type { DevHost } from './dev-host.ts';
import type { PageLink } from './page-link.ts';
import { type Build, compareBuilds, type Difference } from './read-build.ts';
import type { SourcePositions } from './source-positions.ts';

function halfOf({ host, browser }: Difference): 'host' | 'browser' | 'both' {
  if (host && browser) return 'both';
  return host ? 'host' : 'browser';
}

async function describeLeaks(leaks: Resource[], positions: SourcePositions | undefined): Promise<string> {
  const lines = ['the old code left these behind when it was unloaded:'];
  for (const { kind, label, site } of leaks) {
    lines.push(`  ${kind} (${label}) at ${(await positions?.ofSite(site)) ?? 'a bundled library'}`);
  }
  return lines.join('\n');
}

/** The SDK keeps a failed start from the host, and a plugin that waits for a service fails nothing at all. */
function problemWith(rows: RowReport[]): string | undefined {
  const waiting = rows.find(({ state }) => state === 'pending');
  if (waiting) return `${waiting.name} is waiting for services that nothing provides: ${waiting.missing.join(', ')}.`;
  const failed = rows.flatMap((row) => [row, ...row.nested]).find(({ state }) => state === 'failed');
  return failed && `${failed.name} did not start: ${failed.error?.split('\n')[0]}`;
}

export function describeFailure(thrown: unknown, positions?: SourcePositions): string {
  // What the host printed has been passed on already.
  if (thrown instanceof HostFailure) return thrown.summary;
  if (thrown instanceof KitError) return `${thrown.message}\nFix: ${thrown.fix}`;
  const text =
    thrown instanceof HostRefusal ? gistOf(thrown.message).replaceAll(/^at /gm, '    at ') : errorMessage(thrown);
  return positions?.inHostText(text) ?? text;
}

/** Brings a host up to each new build, by the quickest way that leaves nothing of the old one. */
export class Reloader {
  readonly #devHost: DevHost;
  readonly #pages: PageLink;
  readonly #onEvent: OnDevEvent;
  /** The files that the host has. Nothing, if only a new install can tell. */
  #installed: Build | undefined;
  /** The host is up, and refused the plugin's latest code. */
  #isRefused = false;

  constructor(devHost: DevHost, pages: PageLink, onEvent: OnDevEvent) {
    this.#devHost = devHost;
    this.#pages = pages;
    this.#onEvent = onEvent;
  }

  /** `savedAt` is on the clock of `performance.now()`. */
  async load(build: Build, savedAt: number): Promise<void> {
    const before = this.#devHost.host.isRunning ? this.#installed : undefined;
    this.#installed = build;
    try {
      await (before ? this.#update(compareBuilds(before, build), build, savedAt) : this.#restart(build));
    } catch (thrown) {
      this.#isRefused = thrown instanceof HostRefusal;
      if (!this.#isRefused) this.#installed = undefined;
      const text = describeFailure(thrown, this.#devHost.positions);
      this.#onEvent({ type: 'failed', text });
    }
  }

  async #update(difference: Difference, build: Build, savedAt: number): Promise<void> {
    if (difference.obstacle) return this.#restart(build, difference.obstacle);
    const wasRefused = this.#isRefused;
    if (difference.paths.length === 0 && !wasRefused) return;
    const change = wasRefused ? { ...difference, host: true } : difference;
    const leaks = await this.#devHost.swap(build, change);
    if (leaks.length > 0) return this.#restart(build, await describeLeaks(leaks, this.#devHost.positions));
    this.#isRefused = false;
    // A page that loaded while the plugin was off has no browser half to swap.
    if (wasRefused || change.browser) this.#pages.notify(wasRefused ? 'restart' : 'client');

    const problem = change.host && problemWith(await this.#devHost.host.rows(this.#devHost.places.name));
    if (problem) this.#onEvent({ type: 'failed', text: problem });
    else this.#onEvent({ type: 'reloaded', half: halfOf(change), ms: Math.round(performance.now() - savedAt) });
  }

  async #restart(build: Build, reason?: string): Promise<void> {
    if (reason) this.#onEvent({ type: 'restarting', reason });
    await this.#devHost.install(build);
    this.#isRefused = false;
    this.#pages.notify('restart');
    const { host, places } = this.#devHost;
    const { loginUrl: url, workspace, runtime } = host;
    this.#onEvent({ type: 'started', url, host: runtime.version, plugin: places.name, workspace });
  }
}
