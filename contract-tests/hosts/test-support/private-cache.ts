import { join } from 'node:path';
import { execa } from 'execa';
import { onTestFinished, vi } from 'vitest';
import { kitPath } from '../../../sdk/tooling/kit-paths.ts';
import { createScratch } from '../../../sdk/tooling/scratch.ts';
import { hostDir, writeHostRecord } from '../host-cache.ts';
import { identifyHost } from '../identify-host.ts';
import { release, writeFlatRuntime } from './stand-in-host.ts';

/** Gives this test and its children an empty cache and none of the user's npm settings. Returns a scratch folder. */
export function usePrivateCache(registry?: string): string {
  const scratch = createScratch('hosts');
  for (const name of Object.keys(process.env).filter((key) => /^p?npm_config_|_proxy$/i.test(key))) {
    vi.stubEnv(name, undefined);
  }
  vi.stubEnv('DSH_TEST_RUNTIME_ROOT', undefined);
  vi.stubEnv('DSH_KIT_CACHE', join(scratch.path, '缓存 cache'));
  vi.stubEnv('XDG_CONFIG_HOME', scratch.path);
  vi.stubEnv('npm_config_userconfig', join(scratch.path, 'user.npmrc'));
  vi.stubEnv('npm_config_registry', registry);
  onTestFinished(() => {
    vi.unstubAllEnvs();
    scratch[Symbol.dispose]();
  });
  return scratch.path;
}

/** Puts a stand-in into the cache without the cost of an install. */
export function seedCache(version: string): void {
  writeFlatRuntime(hostDir(version), release(version));
  writeHostRecord(hostDir(version), identifyHost(join(hostDir(version), 'node_modules/@deepseek-ai/dsh')));
}

export function dshKitHosts(...args: string[]) {
  return execa(process.execPath, [kitPath('bin/dsh-kit.js'), 'hosts', ...args], { reject: false });
}
