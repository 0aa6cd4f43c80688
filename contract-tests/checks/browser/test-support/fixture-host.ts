import { kitPath } from '../../../../sdk/tooling/kit-paths.ts';
import { resolvePlugin } from '../../../../sdk/tooling/resolve-plugin.ts';
import { createHostSetup } from '../../../harness/host-setup.ts';
import { changePlugins } from '../../../harness/plugin-command.ts';
import { TestHost } from '../../../harness/test-host.ts';
import { resolveHost } from '../../../hosts/resolve-host.ts';
import { startScriptedModel } from '../../../model/start-scripted-model.ts';
import type { CheckResult } from '../../check.ts';
import { runStaticChecks } from '../../static/run-static-checks.ts';
import { BrowserStage } from '../browser-stage.ts';
import { SharedBrowser } from '../shared-browser.ts';

export function located(results: CheckResult[]) {
  return results.flatMap(({ id, findings }) =>
    findings.map(({ severity, file, line }) => [severity, id, file && `${file}:${line}`].filter(Boolean).join(' ')),
  );
}

/** One host with all these fixtures installed and off, so that each costs a page and not an install and a boot. */
export async function startFixtureHost(folders: string[]) {
  const runtime = await resolveHost();
  const model = await startScriptedModel();
  const setup = createHostSetup(runtime, model.url, { timeoutMs: 120_000 });
  const browser = new SharedBrowser();
  const host = new TestHost(setup, model);
  const plugins = await Promise.all(
    folders.map((folder) => resolvePlugin(kitPath('fixtures/plugins', folder), setup.home.root)),
  );
  const pluginIn = (folder: string) => plugins[folders.indexOf(folder)]!;
  await changePlugins(
    setup,
    'add',
    plugins.map(({ tarball }) => tarball),
  );
  await host.start();
  for (const { name } of plugins) await host.disable(name);

  return {
    /** The static checks and the browser contracts, with only this plugin and its companions on. */
    async judge(folder: string, { companions: others = [] as string[], timeoutMs = setup.timeoutMs } = {}) {
      const [plugin, companions] = [pluginIn(folder), others.map(pluginIn)];
      const parts = { browser, setup: { ...setup, timeoutMs }, plugin, companions, screenshots: false };
      await using stage = new BrowserStage(parts);
      for (const { name } of [plugin, ...companions]) await host.enable(name);
      try {
        await stage.visit(host);
      } finally {
        for (const { name } of [plugin, ...companions]) await host.disable(name);
      }
      const statics = await runStaticChecks(plugin, { host: runtime.version, strict: false, companions });
      return [...statics, ...(await stage.judge(false)).results];
    },
    async close() {
      await Promise.all([host.stop({ kill: true }), browser[Symbol.asyncDispose](), model[Symbol.asyncDispose]()]);
      setup[Symbol.dispose]();
    },
  };
}
