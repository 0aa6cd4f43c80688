import { resolvePlugin } from '../../sdk/tooling/resolve-plugin.ts';
import { resolveHost } from '../hosts/resolve-host.ts';
import { startScriptedModel } from '../model/start-scripted-model.ts';
import { pruneCompileCache } from './compile-cache.ts';
import { ensureControlBoot } from './control-boot.ts';
import { HostFailure } from './host-failure.ts';
import { createHostSetup, type HostSettings } from './host-setup.ts';
import { changePlugins } from './plugin-command.ts';
import { TestHost } from './test-host.ts';

export interface StartHostOptions extends HostSettings {
  /** Folders, tarballs or registry specs. Each is packed, then installed with the real `dsh plugin add`. */
  plugins?: string[];
  /** A version or the path of a runtime. Default: `DSH_TEST_RUNTIME_ROOT`, else the newest recorded host. */
  host?: string;
}

/** A running host that owns its model and its scratch home. */
export type StartedHost = TestHost & AsyncDisposable & { close(): Promise<void> };

/** On 0.1.0 such a row ends the boot. From 0.1.7 it is only a warning, and a test would run without its plugin. */
async function assertStarted(host: TestHost, packageName: string): Promise<void> {
  const row = (await host.rows(packageName)).find(({ state }) => state === 'failed' || state === 'pending');
  if (!row) return;
  const reason = row.state === 'pending' ? `it waits for ${row.missing.join(', ')}.` : 'it failed.';
  throw new HostFailure('left out', `The row "${row.id ?? row.name}" did not start: ${reason}`, row.error ?? '');
}

/**
 * Boots a real DSH host with the given plugins. End it with `await using` or `close()`.
 *
 * @example
 * await using host = await startHost({ plugins: ['.'] });
 * const session = await host.createSession();
 * expect((await session.prompt('Hello')).outcome).toBe('completed');
 */
export async function startHost(options: StartHostOptions = {}): Promise<StartedHost> {
  const runtime = await resolveHost(options.host);
  const control = await ensureControlBoot(runtime);
  const model = await startScriptedModel();
  const setup = createHostSetup(runtime, model.url, options);
  const host = new TestHost(setup, model);
  const process = host.prepareProcess(control.webPackages);
  const close = async (): Promise<void> => {
    await host.stop();
    await process.kill();
    await model[Symbol.asyncDispose]();
    setup[Symbol.dispose]();
    pruneCompileCache(runtime, control.compiledFiles);
  };
  try {
    const plugins = await Promise.all((options.plugins ?? []).map((spec) => resolvePlugin(spec, setup.home.root)));
    await changePlugins(
      setup,
      'add',
      plugins.map(({ tarball }) => tarball),
    );
    await host.start(process);
    for (const { name } of plugins) await assertStarted(host, name);
  } catch (thrown) {
    await close();
    throw thrown;
  }
  return Object.assign(host, { close, [Symbol.asyncDispose]: close });
}
