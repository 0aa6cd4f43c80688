import { existsSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import pMap from 'p-map';
import { KitError } from '../../sdk/contracts/kit-error.ts';
import type { PackedPlugin } from '../../sdk/tooling/packed-plugin.ts';
import { resolvePlugin } from '../../sdk/tooling/resolve-plugin.ts';
import { createScratch } from '../../sdk/tooling/scratch.ts';
import type { HostSettings } from '../harness/host-setup.ts';
import type { OnHostProgress } from '../hosts/host-progress.ts';
import type { HostRuntime } from '../hosts/host-runtime.ts';
import { resolveHost } from '../hosts/resolve-host.ts';
import type { CheckOptions } from './check-plugins.ts';
import { chooseHosts } from './host-choice.ts';
import { keepHostLog } from './keep-host-log.ts';
import type { Scenario } from './live/stages/exercise.ts';
import { mergeReports, reportRun, type Report } from './report.ts';
import { applyWaivers } from './waivers.ts';

export interface TestOptions extends CheckOptions, HostSettings {
  /** Set to false to skip the contracts that need a browser. */
  browser?: boolean | undefined;
  /** Runs after the standard turns, so that the unload and reload contracts see what it did. */
  scenario?: Scenario | undefined;
  onHostProgress?: OnHostProgress | undefined;
}

async function testOnHost(
  plugin: PackedPlugin,
  runtime: HostRuntime,
  companions: PackedPlugin[],
  options: TestOptions,
): Promise<Report> {
  const { strict = false } = options;
  const host = runtime.version;
  // Imported only now that the Node version has been checked.
  const { runLiveContracts } = await import('./live/run-live-contracts.ts');
  const live = await runLiveContracts(plugin, runtime, {
    ...options,
    strict,
    companions,
    async whileInstalling() {
      const { runStaticChecks } = await import('./static/run-static-checks.ts');
      return runStaticChecks(plugin, { host, strict, companions });
    },
  });
  const results = applyWaivers(live.results, plugin.manifest);
  const failed = results.some(({ outcome }) => outcome === 'failed');
  const hostLog = failed ? keepHostLog(plugin.name, host, live.transcript) : undefined;
  return reportRun(plugin, host, [...live.meanwhile, ...results], { live: true, hostLog });
}

async function testPlugin(plugin: PackedPlugin, companions: PackedPlugin[], options: TestOptions): Promise<Report> {
  // Every host is resolved first, so that a bad name fails before any work is done.
  const runtimes: HostRuntime[] = [];
  for (const spec of chooseHosts(plugin, options.hosts)) {
    runtimes.push(await resolveHost(spec, { onProgress: options.onHostProgress }));
  }
  // One after another: two copies of a plugin may want the same port. Each run fills two cores by itself.
  const reports: Report[] = [];
  for (const runtime of runtimes) reports.push(await testOnHost(plugin, runtime, companions, options));
  return mergeReports(reports);
}

/**
 * The static checks, then the live contracts on each host. This runs the plugins' code.
 *
 * @example
 * const report = await testPlugins(['.'], { strict: true, browser: false });
 * expect(report.ok).toBe(true);
 */
export async function testPlugins(specs: string[], options: TestOptions = {}): Promise<Report> {
  if (typeof options.patch === 'string' && !existsSync(options.patch)) {
    throw new KitError(
      'usage',
      `The patch file ${options.patch} does not exist.`,
      'Name a YAML list of loader patches.',
    );
  }
  using scratch = createScratch('test');
  const read = (spec: string): Promise<PackedPlugin> => resolvePlugin(spec, scratch.path);
  const companions = await pMap(options.with ?? [], read, { concurrency: 1 });
  const plugins = await pMap(specs, read, { concurrency: 1 });
  // Every run is left to end, so that none still has a process when the first failure is thrown.
  const running = pMap(plugins, (plugin) => testPlugin(plugin, companions, options), {
    concurrency: availableParallelism(),
    stopOnError: false,
  });
  return mergeReports(await running.catch((all: AggregateError) => Promise.reject(all.errors[0])));
}
