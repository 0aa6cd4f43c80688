import { availableParallelism } from 'node:os';
import pMap from 'p-map';
import type { PackedPlugin } from '../../sdk/tooling/packed-plugin.ts';
import { resolvePlugin } from '../../sdk/tooling/resolve-plugin.ts';
import { createScratch } from '../../sdk/tooling/scratch.ts';
import type { HostSettings } from '../harness/host-setup.ts';
import { requirePatchFile } from '../harness/patch-file.ts';
import type { OnHostProgress } from '../hosts/host-progress.ts';
import type { HostRuntime } from '../hosts/host-runtime.ts';
import { resolveHost } from '../hosts/resolve-host.ts';
import { reasonForNoBrowser, SharedBrowser } from './browser/shared-browser.ts';
import type { CheckResult } from './check.ts';
import type { CheckOptions } from './check-plugins.ts';
import { chooseHosts } from './host-choice.ts';
import { keepHostLog } from './keep-host-log.ts';
import type { LiveOptions } from './live/run-live-contracts.ts';
import type { Scenario } from './live/stages/exercise.ts';
import { readCompanions } from './read-companions.ts';
import { mergeReports, reportRun, type Report } from './report.ts';
import { applyWaivers } from './waivers.ts';

export interface TestOptions extends CheckOptions, HostSettings {
  /** Set to false to skip the contracts that need a browser. */
  browser?: boolean | undefined;
  /** Set to true to keep screenshots of the page in the report. */
  screenshots?: boolean | undefined;
  /** Runs after the standard turns, so that the unload and reload contracts see what it did. */
  scenario?: Scenario | undefined;
  onHostProgress?: OnHostProgress | undefined;
}

/** What all the runs of one test share. */
interface TestParts {
  options: TestOptions;
  companions: PackedPlugin[];
  browser: SharedBrowser;
  /** Why the browser contracts are skipped, if they are. */
  noBrowser: string | undefined;
}

async function browserStageFor(plugin: PackedPlugin, parts: TestParts): Promise<LiveOptions['createBrowserStage']> {
  const { options, companions, browser, noBrowser } = parts;
  if (noBrowser !== undefined) return undefined;
  const { BrowserStage } = await import('./browser/browser-stage.ts');
  return (setup) => new BrowserStage({ browser, setup, plugin, companions, screenshots: options.screenshots ?? false });
}

async function testOnHost(plugin: PackedPlugin, runtime: HostRuntime, parts: TestParts): Promise<Report> {
  const { options, companions, noBrowser } = parts;
  const { strict = false } = options;
  const host = runtime.version;
  let skipped: CheckResult[] = [];
  // Imported only now that the Node version has been checked.
  const { runLiveContracts } = await import('./live/run-live-contracts.ts');
  const live = await runLiveContracts(plugin, runtime, {
    ...options,
    strict,
    companions,
    createBrowserStage: await browserStageFor(plugin, parts),
    async whileInstalling() {
      const { runStaticChecks } = await import('./static/run-static-checks.ts');
      const { skipBrowserContracts } = await import('./browser/skip-browser-contracts.ts');
      if (noBrowser !== undefined) skipped = skipBrowserContracts(host, noBrowser);
      return runStaticChecks(plugin, { host, strict, companions });
    },
  });
  const results = applyWaivers([...live.results, ...(live.browser?.results ?? skipped)], plugin.manifest);
  const failed = results.some(({ outcome }) => outcome === 'failed');
  const hostLog = failed ? keepHostLog(plugin.name, host, live.transcript) : undefined;
  return reportRun(plugin, host, [...live.meanwhile, ...results], { live: true, hostLog, page: live.browser?.page });
}

async function testPlugin(plugin: PackedPlugin, parts: TestParts): Promise<Report> {
  const { options } = parts;
  // Every host is resolved first, so that a bad name fails before any work is done.
  const runtimes: HostRuntime[] = [];
  for (const spec of chooseHosts(plugin, options.hosts)) {
    runtimes.push(await resolveHost(spec, { onProgress: options.onHostProgress }));
  }
  // One after another: two copies of a plugin may want the same port. Each run fills two cores by itself.
  const reports: Report[] = [];
  for (const runtime of runtimes) reports.push(await testOnHost(plugin, runtime, parts));
  return mergeReports(reports);
}

/**
 * The static checks, then the live and browser contracts on each host. This runs the plugins' code.
 *
 * @example
 * const report = await testPlugins(['.'], { strict: true, browser: false });
 * expect(report.ok).toBe(true);
 */
export async function testPlugins(specs: string[], options: TestOptions = {}): Promise<Report> {
  requirePatchFile(options);
  const noBrowser = reasonForNoBrowser(options.browser ?? true);
  await using browser = new SharedBrowser();
  using scratch = createScratch('test');
  const read = (spec: string): Promise<PackedPlugin> => resolvePlugin(spec, scratch.path);
  const companions = await readCompanions(options.with, read);
  const plugins = await pMap(specs, read, { concurrency: 1 });
  // Every run is left to end, so that none still has a process when the first failure is thrown.
  const running = pMap(plugins, (plugin) => testPlugin(plugin, { options, companions, browser, noBrowser }), {
    concurrency: availableParallelism(),
    stopOnError: false,
  });
  return mergeReports(await running.catch((all: AggregateError) => Promise.reject(all.errors[0])));
}
