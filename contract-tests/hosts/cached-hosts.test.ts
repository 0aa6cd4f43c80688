import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { listCachedHosts, pruneHosts } from './cached-hosts.ts';
import { hostDir, hostsDir } from './host-cache.ts';
import { resolveHost } from './resolve-host.ts';
import { dshKitHosts, seedCache, usePrivateCache } from './test-support/private-cache.ts';

const [older, newer] = ['0.1.1-rc.2', '0.1.1-rc.10'];

function cacheWithTwoHosts() {
  const scratch = usePrivateCache();
  seedCache(older);
  seedCache(newer);
  return scratch;
}

it('lists hosts in order, and prunes those that no process uses', async () => {
  cacheWithTwoHosts();
  await resolveHost(newer);

  const listed = JSON.parse((await dshKitHosts('list', '--json')).stdout);
  const pruned = JSON.parse((await dshKitHosts('prune', '--json')).stdout);

  expect(listed.installed).toMatchObject([
    { version: older, inUse: false },
    { version: newer, inUse: true },
  ]);
  expect(pruned).toEqual({ ok: true, removed: [older], inUse: [newer] });
  expect(readdirSync(hostsDir())).toEqual([newer]);
});

it('counts a cached host as in use when it was named by its path', async () => {
  cacheWithTwoHosts();
  await resolveHost(hostDir(older));
  expect(await pruneHosts()).toEqual({ removed: [newer], inUse: [older] });
});

it('prunes only the named version, and nothing if one is mistyped', async () => {
  cacheWithTwoHosts();
  expect((await dshKitHosts('prune', older, '../..')).exitCode).toBe(2);
  expect(listCachedHosts()).toHaveLength(2);
  expect(await pruneHosts([newer])).toEqual({ removed: [newer], inUse: [] });
});

it("ignores a dead process's claim, and another machine's once it is old", async () => {
  cacheWithTwoHosts();
  const { pid } = spawnSync(process.execPath, ['--version']);
  writeFileSync(join(hostDir(older), `.in-use-${pid}-0@${encodeURIComponent(hostname())}`), '');
  const foreign = join(hostDir(newer), `.in-use-${pid}-0@a-container`);
  writeFileSync(foreign, '');

  expect(await pruneHosts()).toEqual({ removed: [older], inUse: [newer] });
  utimesSync(foreign, 0, 0);
  expect(await pruneHosts()).toEqual({ removed: [newer], inUse: [] });
});

it('drops dead claims whenever a host is opened', async () => {
  cacheWithTwoHosts();
  const dead = join(hostDir(older), '.in-use-1-0@a-container');
  writeFileSync(dead, '');
  utimesSync(dead, 0, 0);
  await resolveHost(older);
  expect(existsSync(dead)).toBe(false);
});

it("removes what a killed install left, and nothing of the user's", async () => {
  const scratch = cacheWithTwoHosts();
  mkdirSync(join(hostsDir(), '.dsh-kit-work_0.2.0-rc.2_aB3dE9'));
  mkdirSync(hostDir('0.2.0-rc.2'));
  mkdirSync(join(scratch, 'mine'));
  symlinkSync(join(scratch, 'mine'), hostDir('linked'), 'junction');
  symlinkSync(join(scratch, 'mine'), join(hostDir(older), 'linked'), 'junction');

  await pruneHosts();

  expect(readdirSync(hostsDir()).toSorted()).toEqual(['0.2.0-rc.2', 'linked']);
  expect(existsSync(join(scratch, 'mine'))).toBe(true);
});
