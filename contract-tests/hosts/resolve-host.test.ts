import { existsSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, it, vi } from 'vitest';
import { parse } from 'yaml';
import { cachePath, kitPath } from '../../sdk/tooling/kit-paths.ts';
import { assertNodeRunsHost } from './node-support.ts';
import { isCordisPart } from './part-names.ts';
import { resolveHost } from './resolve-host.ts';
import { dshKitHosts, seedCache, usePrivateCache } from './test-support/private-cache.ts';
import { part, release, writeFlatRuntime, writePackage } from './test-support/stand-in-host.ts';

const version = '0.1.1-rc.2';

function flatRuntime(manifests = [...release(version)]) {
  const dir = join(usePrivateCache(), '运行时 runtime');
  writeFlatRuntime(dir, manifests);
  return dir;
}

/** Each package in a folder of its own, beside links to what it declares. */
function writePnpmRuntime(dir: string) {
  const home = (name: string) => join(dir, 'node_modules/.pnpm', name.replace('/', '+'), 'node_modules');
  const link = (name: string, inside: string) => {
    mkdirSync(dirname(join(inside, name)), { recursive: true });
    symlinkSync(join(home(name), name), join(inside, name), 'junction');
  };
  for (const manifest of [...release(version), part('cordis', '4.0.2')]) {
    writePackage(join(home(manifest.name), manifest.name), manifest);
    const needs = Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies });
    for (const name of needs) link(name, home(manifest.name));
  }
  link('@deepseek-ai/dsh', join(dir, 'node_modules'));
}

describe('0.1.0-rc.8', () => {
  const lockFile = (name: string) => readFileSync(kitPath('fixtures/0.1.0-rc.8/lock', name), 'utf8');

  it('installs with the Cordis packages that its lock pins', async () => {
    const runtime = await resolveHost('0.1.0-rc.8');
    const cordis = Object.fromEntries(Object.entries(runtime.parts).filter(([name]) => isCordisPart(name)));
    expect(cordis).toEqual(parse(lockFile('pnpm-workspace.yaml')).overrides);
    expect(runtime.parts['@deepseek-ai/dsh-web-app']).toBe('0.1.0-rc.8');
  });

  it('boots for `hosts install`', async () => {
    const { stdout } = await dshKitHosts('install', '0.1.0-rc.8', '--json');
    expect(JSON.parse(stdout)).toMatchObject({ ok: true, hosts: [{ version: '0.1.0-rc.8' }] });
  });

  it('has a lockfile that names no registry', () => {
    expect(lockFile('pnpm-lock.yaml')).not.toMatch(/https?:\/\//);
  });
});

describe('a runtime folder', () => {
  it.each(['.', 'node_modules', 'node_modules/@deepseek-ai/dsh', 'node_modules/@deepseek-ai/dsh/lib/bin.js'])(
    'can be named by %s',
    async (inside) => {
      const dir = flatRuntime();
      const runtime = await resolveHost(join(dir, inside));
      expect(runtime).toMatchObject({ version, cli: join(dir, 'node_modules/@deepseek-ai/dsh/lib/bin.js') });
      expect(runtime.stateDir.startsWith(cachePath()) && existsSync(runtime.stateDir)).toBe(true);
    },
  );

  it("has the same fingerprint in npm's and pnpm's layouts, until a part changes", async () => {
    const dir = flatRuntime();
    writePnpmRuntime(`${dir} pnpm`);
    const { fingerprint } = await resolveHost(dir);
    expect((await resolveHost(`${dir} pnpm`)).fingerprint).toBe(fingerprint);

    writePackage(join(dir, 'node_modules/@deepseek-ai/cordis'), part('cordis', '4.0.4'));
    expect((await resolveHost(dir)).fingerprint).not.toBe(fingerprint);
  });

  it('is taken from DSH_TEST_RUNTIME_ROOT unless a host is named', async () => {
    const dir = flatRuntime();
    seedCache('0.1.0-rc.8');
    expect((await resolveHost()).version).toBe('0.1.0-rc.8');
    vi.stubEnv('DSH_TEST_RUNTIME_ROOT', dir);
    expect((await resolveHost()).version).toBe(version);
    expect((await resolveHost(' v0.1.0-rc.8')).version).toBe('0.1.0-rc.8');
    vi.stubEnv('DSH_TEST_RUNTIME_ROOT', join(dir, 'gone'));
    await expect(resolveHost()).rejects.toThrow(/^DSH_TEST_RUNTIME_ROOT: .*gone does not exist/);
  });

  it('is refused when an rc.6 CLI sits on rc.8 parts', async () => {
    const dir = flatRuntime([release('0.1.0-rc.6')[0], ...release('0.1.0-rc.8').slice(1)]);
    await expect(resolveHost(dir)).rejects.toThrow('calls itself DSH 0.1.0-rc.6, but holds parts of 0.1.0-rc.8');
  });

  it('is refused when a nested copy of a part is from another release', async () => {
    const dir = flatRuntime();
    const nested = join(dir, 'node_modules/@deepseek-ai/dsh-base/node_modules/@deepseek-ai/dsh-session');
    writePackage(nested, part('dsh-session', '0.1.1-rc.3'));
    await expect(resolveHost(dir)).rejects.toThrow('parts of 0.1.1-rc.3 (@deepseek-ai/dsh-session)');
  });

  it.each([
    ['dsh-base', 'lacks @deepseek-ai/dsh-base'],
    ['dsh/lib', 'lacks the script'],
    ['dsh', 'holds no installed @deepseek-ai/dsh'],
  ])('is refused without %s', async (lost, cause) => {
    const dir = flatRuntime();
    rmSync(join(dir, 'node_modules/@deepseek-ai', lost), { recursive: true });
    await expect(resolveHost(dir)).rejects.toThrow(cause);
  });

  it('is not called ready unless it boots', async () => {
    const { exitCode, stdout } = await dshKitHosts('install', flatRuntime(), '--json');
    expect(JSON.parse(stdout).error).toMatchObject({
      blame: 'host',
      message: expect.stringContaining('does not boot'),
    });
    expect(exitCode).toBe(2);
  });

  it("is refused inside Desktop's ASAR archive, with exit code 2", async () => {
    const app = usePrivateCache();
    mkdirSync(join(app, 'resources'));
    writeFileSync(join(app, 'resources/app.asar'), '');

    const { exitCode, stderr } = await dshKitHosts('install', join(app, 'resources/app.asar/dsh'));

    expect([exitCode, stderr]).toEqual([2, expect.stringContaining('app.asar is an ASAR archive')]);
    await expect(resolveHost(app)).rejects.toThrow('app.asar is an ASAR archive');
  });
});

it.each(['latest', '^0.2.0', '0.2', ''])('refuses the host %j, which is no one version', async (spec) => {
  await expect(resolveHost(spec)).rejects.toMatchObject({ blame: 'usage', fix: expect.stringContaining('0.1.0-rc.8') });
});

it('names the Node that a host needs', () => {
  expect(() => assertNodeRunsHost('0.1.0-rc.8', '20.20.2')).toThrow(
    'needs Node ^22.19.0 || >=24.0.0, and this is Node 20',
  );
  expect(() => assertNodeRunsHost('0.1.0-rc.8', '22.19.0')).not.toThrow();
  expect(() => assertNodeRunsHost('0.2.2-rc.3', '22.19.0')).toThrow('needs Node >=24.9.0');
});
