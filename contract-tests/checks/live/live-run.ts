import type { PackedPlugin } from '../../../sdk/tooling/packed-plugin.ts';
import type { ControlRecord } from '../../harness/control-record.ts';
import { prepareHeadless } from '../../harness/headless-run.ts';
import { HostFailure, HostRefusal } from '../../harness/host-failure.ts';
import { HostJournal } from '../../harness/host-journal.ts';
import type { HostProcess } from '../../harness/host-process.ts';
import type { HostSetup } from '../../harness/host-setup.ts';
import { prepareRemoval } from '../../harness/plugin-removal.ts';
import type { Route } from '../../harness/probe/protocol.ts';
import type { TestHost } from '../../harness/test-host.ts';
import type { BrowserStage } from '../browser/browser-stage.ts';
import { declaresWebOnly } from '../web-only.ts';
import { blameStoredEvents } from './blamed-findings.ts';
import { passesThrough } from './locate-finding.ts';
import type { Scoreboard } from './scoreboard.ts';
import { exercisePlugin, type Exercise, type Scenario } from './stages/exercise.ts';
import { runHeadless } from './stages/headless.ts';
import { installCompanions, installPlugin } from './stages/install.ts';
import { reloadSessions, type Reload } from './stages/reload.ts';
import { togglePlugin } from './stages/toggle.ts';

export interface LiveRunParts {
  plugin: PackedPlugin;
  companions: PackedPlugin[];
  scenario: Scenario | undefined;
  control: ControlRecord;
  setup: HostSetup;
  host: TestHost;
  scoreboard: Scoreboard;
  browser: BrowserStage | undefined;
}

async function failureOf(work: Promise<unknown>): Promise<HostFailure | undefined> {
  try {
    await work;
    return undefined;
  } catch (thrown) {
    if (thrown instanceof HostFailure) return thrown;
    throw thrown;
  }
}

function fateOf({ history, meter, turn }: Reload): string {
  return [history.error === undefined, meter?.error === undefined, turn?.value?.outcome].join();
}

/** Drops the checklist's session if it fared as another did, so that a browser does not double the findings. */
function withoutEcho(reloads: Reload[], checklistSessionId: string | undefined): Reload[] {
  const others = reloads.filter(({ sessionId }) => sessionId !== checklistSessionId);
  const fates = new Set(others.map(fateOf));
  return reloads.every((reload) => fates.has(fateOf(reload))) ? others : reloads;
}

/**
 * One plugin's way through one host: install, boot, turns, the page, disable and enable, removal, restart, headless.
 * Each of the three processes loads its modules ahead of time, as soon as a core is free.
 */
export class LiveRun {
  readonly #parts: LiveRunParts;
  readonly #processes: HostProcess[] = [];
  #routes: Route[] = [];

  constructor(parts: LiveRunParts) {
    this.#parts = parts;
  }

  async run(): Promise<void> {
    try {
      await this.#runStages();
    } finally {
      await this.#parts.host.stop({ kill: true });
      await Promise.all(this.#processes.map((process) => process.kill()));
    }
  }

  #own(process: HostProcess): HostProcess {
    this.#processes.push(process);
    return process;
  }

  async #runStages(): Promise<void> {
    const { plugin, companions, control, setup, host, scoreboard } = this.#parts;
    const first = this.#own(host.prepareProcess(control.webPackages));
    await installCompanions(setup, companions);
    const removePlugin = prepareRemoval(setup, control);
    const installing = installPlugin(setup, plugin);
    await Promise.race([first.parked, installing]);
    const second = this.#own(host.prepareProcess(control.webPackages));
    const installation = await installing;
    host.journal.addHeading('dsh plugin add');
    host.journal.addOutput(installation.output);
    await scoreboard.judge('installed', installation);
    if (!installation.isLayer) return scoreboard.skip('The plugin is not installed as a bundle.');

    const booting = failureOf(host.start(first));
    await Promise.race([second.parked, booting]);
    const headless = this.#prepareHeadless();
    const bootFailure = await booting;
    await scoreboard.judge('started', { failure: bootFailure });
    if (bootFailure) return scoreboard.skip('The host does not start with the plugin.');

    const failure = await failureOf(this.#withPlugin());
    if (failure) scoreboard.skip(failure.summary, ['booted', 'exercised', 'toggled']);
    await host.stop({ kill: failure !== undefined });

    removePlugin();
    // The plugin is never in two processes at once, where a fixed port or a lock file would fail it falsely.
    await Promise.all([
      this.#withoutPlugin(second),
      headless && runHeadless(headless).then((outcome) => scoreboard.judge('headless', outcome)),
    ]);
    await scoreboard.judge('ended', { failure });
  }

  #prepareHeadless(): HostProcess | undefined {
    const { plugin, control, setup, scoreboard } = this.#parts;
    if (declaresWebOnly(plugin.manifest)) {
      scoreboard.skip('The plugin is web-only.', ['headless']);
      return undefined;
    }
    // Its own journal: what goes wrong only under this profile is a warning, not an unhandled error.
    return this.#own(prepareHeadless(setup, new HostJournal(), control.headlessPackages));
  }

  async #withPlugin(): Promise<void> {
    const { plugin, companions, control, scenario, host, scoreboard } = this.#parts;
    // A dependency's doing is the plugin's, but not a companion's, or that of a host package installed a second time.
    const others = ['@deepseek-ai', ...companions.map(({ name }) => name)];
    const isOwn = (site: string): boolean =>
      passesThrough(site, plugin.name) || !others.some((name) => passesThrough(site, name));

    await host.settle();
    await scoreboard.judge('booted', {});
    const exercise = await exercisePlugin(host, control.tools, scenario);
    await this.#visitPage(exercise);
    this.#routes = (await host.routes()).filter(({ site }) => site !== undefined && isOwn(site));
    await scoreboard.judge('exercised', { ...exercise, routes: this.#routes });

    const cycle = await togglePlugin(host, plugin.name);
    await scoreboard.judge('toggled', { ...cycle, leaks: cycle.leaks.filter(({ site }) => isOwn(site)) });
    // Its shutdown would wait for the same disposer. The sessions were flushed before the unload.
    if (cycle.hung) await host.stop({ kill: true });
  }

  /** The checklist's turns use more of the host's tools than the standard ones, so they are judged with them. */
  async #visitPage(exercise: Exercise): Promise<void> {
    const { browser, host } = this.#parts;
    if (!browser || exercise.refusal !== undefined) return;
    try {
      for (const turn of await browser.visit(host)) exercise.turns.push({ kind: 'later', turn });
    } catch (thrown) {
      if (!(thrown instanceof HostRefusal)) throw thrown;
      exercise.refusal = thrown.message;
    }
    await host.settle();
  }

  async #withoutPlugin(process: HostProcess): Promise<void> {
    const { host, scoreboard } = this.#parts;
    const used = [...host.model.requests, ...host.journal.writes].flatMap(({ sessionId }) => sessionId ?? []);
    const sessionIds = [...new Set(used)];
    const [failure, findings] = await Promise.all([
      failureOf(host.start(process)),
      blameStoredEvents(host, sessionIds),
    ]);
    await scoreboard.judge('stored', { findings });
    await scoreboard.judge('restarted', { failure });
    if (failure) return scoreboard.skip('The host does not start once the plugin is removed.', ['reloaded']);

    const sessions = withoutEcho(await reloadSessions(host, sessionIds), this.#parts.browser?.sessionId);
    const lateFailure = await failureOf(scoreboard.judge('reloaded', { sessions, routes: this.#routes }));
    if (lateFailure) await scoreboard.judge('restarted', { failure: lateFailure });
    if (lateFailure) scoreboard.skip(lateFailure.summary, ['reloaded']);
  }
}
