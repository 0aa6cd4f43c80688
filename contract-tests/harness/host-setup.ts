import { writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { kitVersion } from '../../sdk/tooling/kit-paths.ts';
import type { HostRuntime } from '../hosts/host-runtime.ts';
import { createIsolatedHome, type IsolatedHome } from './isolated-home.ts';
import { welcomeNoticePatch } from './welcome-notice.ts';

const DEFAULT_TIMEOUT_MS = 30_000;

/** How a host is configured, beyond the plugins that it has. */
export interface HostSettings {
  /** Added to the host's allow-listed environment. */
  env?: Record<string, string>;
  /** Loader patches applied last, such as `[{ id: 'my-plugin', config: { … } }]`, or the path of a patch file. */
  patch?: object[] | string;
  /** The bound on each wait: a boot, a turn, a call. Default 30 s. */
  timeoutMs?: number;
}

/** Everything that each `dsh` process over one scratch home shares. */
export interface HostSetup extends Disposable {
  runtime: HostRuntime;
  home: IsolatedHome;
  env: Record<string, string>;
  patchFiles: string[];
  timeoutMs: number;
}

/** Web search is off. Its URL is on loopback as well, in case a plugin turns it on again. */
const KIT_PATCH = [{ id: 'web-search-deepseek', disabled: true }];

/** What one kit on one Node has learnt about a host. */
export function hostStatePath(runtime: HostRuntime, name: string): string {
  return join(runtime.stateDir, `kit-${kitVersion()}-node-${process.versions.node}`, name);
}

export function profileDir({ home }: HostSetup, profile: 'web' | 'headless'): string {
  return join(home.dshHome, 'profiles', profile);
}

export function createHostSetup(runtime: HostRuntime, modelUrl: string, settings: HostSettings = {}): HostSetup {
  const { patch = [], timeoutMs = DEFAULT_TIMEOUT_MS } = settings;
  const home = createIsolatedHome(modelUrl);
  const kitPatchFile = join(home.root, 'kit.patch.yml');
  const kitPatch = [...KIT_PATCH, ...welcomeNoticePatch(runtime)];
  // JSON is YAML.
  writeFileSync(kitPatchFile, JSON.stringify(typeof patch === 'string' ? kitPatch : [...kitPatch, ...patch]));
  return {
    runtime,
    home,
    env: { ...home.env, NODE_COMPILE_CACHE: hostStatePath(runtime, 'compile-cache'), ...settings.env },
    patchFiles: typeof patch === 'string' ? [kitPatchFile, resolve(patch)] : [kitPatchFile],
    timeoutMs,
    [Symbol.dispose]: home[Symbol.dispose],
  };
}
