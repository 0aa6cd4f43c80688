import type { PackedPlugin } from '../../../sdk/tooling/packed-plugin.ts';
import { pruneCompileCache } from '../../harness/compile-cache.ts';
import { ensureControlBoot } from '../../harness/control-boot.ts';
import { createHostSetup, type HostSettings, type HostSetup } from '../../harness/host-setup.ts';
import { TestHost } from '../../harness/test-host.ts';
import type { HostRuntime } from '../../hosts/host-runtime.ts';
import { startScriptedModel } from '../../model/start-scripted-model.ts';
import type { BrowserOutcome, BrowserStage } from '../browser/browser-stage.ts';
import type { CheckResult } from '../check.ts';
import { LiveRun } from './live-run.ts';
import { Scoreboard } from './scoreboard.ts';
import type { Scenario } from './stages/exercise.ts';

export interface LiveOptions extends HostSettings {
  strict: boolean;
  /** Plugins that this one needs. They stay installed, and their routes and leaks are not blamed on it. */
  companions: PackedPlugin[];
  scenario?: Scenario | undefined;
  /** Absent when the browser contracts are skipped. */
  createBrowserStage?: ((setup: HostSetup) => BrowserStage) | undefined;
  /** Work for this process to do while it would only be waiting for `dsh plugin add`. */
  whileInstalling(): Promise<CheckResult[]>;
}

export interface LiveOutcome {
  results: CheckResult[];
  browser: BrowserOutcome | undefined;
  /** What `whileInstalling` gave. */
  meanwhile: CheckResult[];
  /** The output and the log of every host process. */
  transcript: string;
}

export async function runLiveContracts(
  plugin: PackedPlugin,
  runtime: HostRuntime,
  options: LiveOptions,
): Promise<LiveOutcome> {
  const { strict, companions, scenario } = options;
  const control = await ensureControlBoot(runtime);
  await using model = await startScriptedModel();
  using setup = createHostSetup(runtime, model.url, options);
  await using browser = options.createBrowserStage?.(setup);
  const host = new TestHost(setup, model);
  const scoreboard = new Scoreboard(plugin, host);
  const run = new LiveRun({ plugin, companions, scenario, control, setup, host, scoreboard, browser });
  const [live, meanwhile] = [run.run(), options.whileInstalling()];
  // The scratch home must outlast the run, even if the other fails first.
  await Promise.allSettled([live, meanwhile]);
  await live;
  pruneCompileCache(runtime, control.compiledFiles);
  return {
    results: await scoreboard.results(strict),
    browser: await browser?.judge(strict),
    meanwhile: await meanwhile,
    transcript: host.journal.transcript,
  };
}
