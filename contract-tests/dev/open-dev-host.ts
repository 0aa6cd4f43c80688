import { resolvePlugin } from '../../sdk/tooling/resolve-plugin.ts';
import { ensureControlBoot } from '../harness/control-boot.ts';
import { createHostSetup, type HostSettings } from '../harness/host-setup.ts';
import { changePlugins } from '../harness/plugin-command.ts';
import type { HostRuntime } from '../hosts/host-runtime.ts';
import { startScriptedModel } from '../model/start-scripted-model.ts';
import { DevHost, type DevHostParts } from './dev-host.ts';
import { devReply } from './dev-model.ts';
import { withRealModel } from './real-model.ts';

export interface DevHostOptions extends HostSettings {
  /** Other plugins to install beside it. */
  with?: string[] | undefined;
  /** Default: a free one. */
  port?: number | undefined;
  /** Send turns to the model that DEEPSEEK_API_KEY and DEEPSEEK_BASE_URL name. */
  realModel?: boolean | undefined;
}

/** Makes the scratch home and the model. The host boots when the plugin is first installed. */
export async function openDevHost(
  runtime: HostRuntime,
  options: DevHostOptions,
  parts: Pick<DevHostParts, 'dir' | 'pageScript' | 'onExit'>,
): Promise<DevHost & AsyncDisposable> {
  const control = await ensureControlBoot(runtime);
  const model = await startScriptedModel();
  model.fallback = (request) => {
    // Nothing reads them, and a day's worth would fill the memory.
    model.requests.length = 0;
    return devReply(request, control.tools);
  };
  const setup = createHostSetup(runtime, model.url, options);
  const env = {
    ...(options.realModel ? withRealModel(setup.env) : setup.env),
    NODE_OPTIONS: `${setup.env.NODE_OPTIONS ?? ''} --enable-source-maps`.trim(),
  };
  const devHost = new DevHost({ ...parts, setup, env, model, preload: control.webPackages, port: options.port ?? 0 });
  const close = async (): Promise<void> => {
    await devHost.stop();
    await model[Symbol.asyncDispose]();
    setup[Symbol.dispose]();
  };
  try {
    const tarballs: string[] = [];
    for (const spec of options.with ?? []) tarballs.push((await resolvePlugin(spec, setup.home.root)).tarball);
    await changePlugins(setup, 'add', tarballs);
  } catch (thrown) {
    await close();
    throw thrown;
  }
  return Object.assign(devHost, { [Symbol.asyncDispose]: close });
}
