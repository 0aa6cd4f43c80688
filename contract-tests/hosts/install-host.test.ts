import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { cachePath } from '../../sdk/tooling/kit-paths.ts';
import { pruneHosts } from './cached-hosts.ts';
import { hostDir, hostsDir } from './host-cache.ts';
import { resolveHost } from './resolve-host.ts';
import { dshKitHosts, seedCache, usePrivateCache } from './test-support/private-cache.ts';
import { cordisReleases, release } from './test-support/stand-in-host.ts';
import { startStandInRegistry } from './test-support/stand-in-registry.ts';

const version = '0.1.1-rc.1';
const twoReleases = [...release(version), ...release('0.1.1-rc.2'), ...cordisReleases];

describe('installing a version that has no shipped lockfile', () => {
  it('pins its parts, installs once for concurrent callers, and then needs no registry', async () => {
    await using registry = await startStandInRegistry(twoReleases);
    usePrivateCache(registry.url);
    vi.stubEnv('pnpm_config_minimum_release_age', '1440');
    const stages: string[] = [];
    const install = () => resolveHost(version, { onProgress: ({ stage }) => stages.push(stage) });

    const [first, second] = await Promise.all([install(), install()]);

    expect(first.parts).toEqual({
      '@deepseek-ai/dsh': version,
      '@deepseek-ai/dsh-base': version,
      '@deepseek-ai/dsh-session': version,
      '@deepseek-ai/cordis': '4.0.2',
    });
    expect(second).toEqual(first);
    expect(stages.filter((stage) => stage !== 'downloading').toSorted()).toEqual(['installed', 'resolving', 'waiting']);
    expect(stages).toContain('downloading');
    expect(registry.requests.filter(({ path }) => path.endsWith('.tgz'))).toHaveLength(4);
    expect(readdirSync(hostsDir())).toEqual([version]);

    // As when CI restores its cache somewhere else.
    const moved = `${cachePath()} moved`;
    renameSync(cachePath(), moved);
    vi.stubEnv('DSH_KIT_CACHE', moved);
    registry.requests.length = 0;
    const restored = await install();
    expect([restored.fingerprint, existsSync(restored.cli), registry.requests]).toEqual([first.fingerprint, true, []]);
  });

  it("replaces a damaged host, from the registry in the project's .npmrc, and keeps no token", async () => {
    await using registry = await startStandInRegistry(twoReleases);
    const project = usePrivateCache(`${registry.url}/not-this-one/`);
    const npmrc = `\uFEFF@deepseek-ai:registry=${registry.url}/\r\n${registry.url.slice('http:'.length)}/:_authToken=dummy\r\n`;
    writeFileSync(join(project, '.npmrc'), npmrc);
    writeFileSync(join(project, 'package.json'), '{}');
    const cwd = vi.spyOn(process, 'cwd').mockReturnValue(join(project, 'src'));
    onTestFinished(() => cwd.mockRestore());
    seedCache(version);
    rmSync(join(hostDir(version), 'node_modules'), { recursive: true });

    const runtime = await resolveHost(version);

    expect(existsSync(runtime.cli)).toBe(true);
    expect(new Set(registry.requests.map((request) => request.authorization))).toEqual(new Set(['Bearer dummy']));
    expect(readdirSync(hostDir(version))).not.toContain('.npmrc');
  });

  it("leaves alone a folder of the user's that is in the way", async () => {
    usePrivateCache();
    mkdirSync(hostDir(version), { recursive: true });
    writeFileSync(join(hostDir(version), 'notes.txt'), 'mine');

    await expect(resolveHost(version)).rejects.toThrow('is in the way');
    expect(readFileSync(join(hostDir(version), 'notes.txt'), 'utf8')).toBe('mine');
  });

  it('says so when the cache cannot be written', async () => {
    usePrivateCache();
    writeFileSync(cachePath(), 'a file');
    await expect(resolveHost(version)).rejects.toMatchObject({ fix: expect.stringContaining('DSH_KIT_CACHE') });
  });
});

describe('a version that cannot be had', () => {
  const [cliOnly] = release('0.1.5-rc.2');
  const [oldCli] = release('0.1.0-rc.6');
  const gaps = [cliOnly, oldCli, ...release('0.1.0-rc.8'), ...cordisReleases];

  it.each([
    ['0.1.5-rc.2', 'your registry lacks its part @deepseek-ai/dsh-base@0.1.5-rc.2'],
    ['0.2.0-rc.2', 'Your registry does not serve DSH 0.2.0-rc.2'],
    // Its caret range admits the rc.8 parts that the registry does have.
    ['0.1.0-rc.6', 'your registry lacks its part @deepseek-ai/dsh-base@0.1.0-rc.6'],
  ])('%s exits 2 with the cause and leaves nothing', async (wanted, cause) => {
    await using registry = await startStandInRegistry(gaps);
    usePrivateCache(registry.url);

    const { exitCode, stdout } = await dshKitHosts('install', wanted, '--json');

    expect(JSON.parse(stdout)).toMatchObject({ ok: false, error: { message: expect.stringContaining(cause) } });
    expect(exitCode).toBe(2);
    expect(readdirSync(hostsDir())).toEqual([]);
  });

  it('reports a registry that drops every connection', async () => {
    await using registry = await startStandInRegistry([]);
    registry.dropConnections();
    usePrivateCache(registry.url);
    vi.stubEnv('pnpm_config_fetch_retries', '1');
    const stages: string[] = [];

    const error = await resolveHost(version, { onProgress: ({ stage }) => stages.push(stage) }).catch(
      (thrown) => thrown,
    );

    expect(error.message).toContain('is not in the cache and could not be installed');
    expect(stages).toContain('retrying');
  });
});

describe.skipIf(process.platform === 'win32')('an install that is cut short', () => {
  it('leaves nothing after Ctrl-C', async () => {
    await using registry = await startStandInRegistry(twoReleases);
    usePrivateCache(registry.url);
    const downloads = registry.stallDownloads();
    const install = dshKitHosts('install', version);
    await Promise.race([downloads.reached, install]);

    install.kill('SIGINT');

    expect((await install).exitCode).toBe(130);
    expect(readdirSync(hostsDir())).toEqual([]);
  });

  it('is safe from prune while it runs, and is redone after SIGKILL', async () => {
    await using registry = await startStandInRegistry(twoReleases);
    usePrivateCache(registry.url);
    const downloads = registry.stallDownloads();
    const install = dshKitHosts('install', version);
    await Promise.race([downloads.reached, install]);
    await pruneHosts();
    expect(readdirSync(hostsDir())).toContainEqual(expect.stringContaining('work'));

    install.kill('SIGKILL');
    await install;
    downloads.resume();
    expect(existsSync(hostDir(version))).toBe(false);
    // Ages the dead process's lock instead of waiting for that.
    utimesSync(`${hostDir(version)}.lock`, 0, 0);

    expect((await resolveHost(version)).version).toBe(version);
    await pruneHosts();
    expect(readdirSync(hostsDir())).toEqual([version]);
  });
});
