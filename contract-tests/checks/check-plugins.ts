import { resolve } from 'node:path';
import { resolvePlugin } from '../../sdk/tooling/resolve-plugin.ts';
import { createScratch } from '../../sdk/tooling/scratch.ts';
import { versionOfHost } from './compat/version-of-host.ts';
import { chooseHosts } from './host-choice.ts';
import { readCompanions } from './read-companions.ts';
import { mergeReports, reportRun, type Report } from './report.ts';
import { runStaticChecks } from './static/run-static-checks.ts';

export interface CheckOptions {
  /** Versions or runtime paths. Default: `DSH_TEST_RUNTIME_ROOT`, else the best host that the plugin's range admits. */
  hosts?: string[] | undefined;
  /** Warnings fail too. */
  strict?: boolean | undefined;
  /** Other plugins that these need, as folders, tarballs or registry specs. */
  with?: string[] | undefined;
}

/**
 * The static checks, on what each plugin would ship. Runs none of its code and needs no installed host.
 *
 * @example
 * const report = await checkPlugins(['.'], { hosts: ['0.2.0-rc.2'] });
 */
export async function checkPlugins(specs: string[], options: CheckOptions = {}): Promise<Report> {
  using scratch = createScratch('check');
  const read = (spec: string): ReturnType<typeof resolvePlugin> =>
    resolvePlugin(spec, scratch.path, { runScripts: false });
  const companions = await readCompanions(options.with, read);
  const reports: Report[] = [];
  for (const spec of specs) {
    const plugin = await read(spec);
    for (const hostSpec of chooseHosts(plugin, options.hosts)) {
      const host = versionOfHost(hostSpec ?? resolve(process.env.DSH_TEST_RUNTIME_ROOT ?? ''));
      const results = await runStaticChecks(plugin, { host, strict: options.strict ?? false, companions });
      reports.push(reportRun(plugin, host, results, { live: false }));
    }
  }
  return mergeReports(reports);
}
