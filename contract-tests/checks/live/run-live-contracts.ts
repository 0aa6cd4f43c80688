import type { PackedPlugin } from '../../../sdk/tooling/packed-plugin.ts';
import { createScratch } from '../../../sdk/tooling/scratch.ts';
import { pruneCompileCache } from '../../harness/compile-cache.ts';
import { ensureControlBoot } from '../../harness/control-boot.ts';
import { createHostSetup, type HostSettings, type HostSetup } from '../../harness/host-setup.ts';
import { TestHost } from '../../harness/test-host.ts';
import type { HostRuntime } from '../../hosts/host-runtime.ts';
import { startScriptedModel } from '../../model/start-scripted-model.ts';
import type { BrowserOutcome, BrowserStage } from '../browser/browser-stage.ts';
import type { CheckResult } from '../check.ts';
import { applyWaivers } from '../waivers.ts';
import { LiveRun } from './live-run.ts';
import { Scoreboard } from './scoreboard.ts';
import { hasUnplacedFinding, packIdlePlugin, withoutSharedFaults } from './shared-faults.ts';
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

async function runOnce(plugin: PackedPlugin, runtime: HostRuntime, options: LiveOptions): Promise<LiveOutcome> {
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

async function runWithPatch(plugin: PackedPlugin, runtime: HostRuntime, options: LiveOptions): Promise<LiveOutcome> {
  if (options.patch === undefined) return runOnce(plugin, runtime, options);
  // Loads a YAML parser, which most runs do not need before their install has begun.
  const { readUserPatch, ruleOutConfig } = await import('./user-patch.ts');
  const patch = readUserPatch(plugin, options.patch);
  const outcome = await runOnce(plugin, runtime, options);
  ruleOutConfig(plugin, patch, outcome.results);
  return outcome;
}

/** Throws a usage error if the fault lies with the patch or a companion. */
export async function runLiveContracts(
  plugin: PackedPlugin,
  runtime: HostRuntime,
  options: LiveOptions,
): Promise<LiveOutcome> {
  const { companions, patch, strict } = options;
  const outcome = await runWithPatch(plugin, runtime, options);
  const given = [...companions.map(({ name }) => name), ...(patch === undefined ? [] : ['the patch'])];
  const results = applyWaivers(outcome.results, plugin.manifest);
  if (given.length === 0 || !hasUnplacedFinding(results)) return outcome;

  using scratch = createScratch('idle');
  const idle = await runOnce(await packIdlePlugin(scratch.path), runtime, {
    ...options,
    scenario: undefined,
    createBrowserStage: undefined,
    whileInstalling: () => Promise.resolve([]),
  });
  return { ...outcome, results: withoutSharedFaults(results, idle.results, { setup: given.join(' and '), strict }) };
}
