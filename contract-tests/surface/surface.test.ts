import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import valid from 'semver/functions/valid.js';
import { expect, test } from 'vitest';
import { kitPath } from '../../sdk/tooling/kit-paths.ts';
import { isAtLeast, newestRecordedHost } from '../hosts/known-hosts.ts';
import { resolveHost } from '../hosts/resolve-host.ts';
import { HostApi } from './host-api.ts';
import type { ApiKind } from './host-change.ts';
import { hostChanges } from './host-changes.ts';
import { nearestSurface } from './load-surface.ts';
import { recordHostSurface } from './record-surface.ts';

const { version } = newestRecordedHost();

test('recording the real host gives the stored bytes', async () => {
  const recorded = await recordHostSurface(await resolveHost(version));
  const stored = readFileSync(kitPath('fixtures', version, 'surface.json'), 'utf8');
  expect(recorded).toEqual(JSON.parse(stored));
  expect(`${JSON.stringify(recorded, undefined, 2)}\n`).toBe(stored);
});

test.for(['cordis', 'cosmokit', 'dsh-llm', 'dsh-session', 'dsh-tools'])(
  'the exports read from %s are those Node gives',
  async (part) => {
    const name = `@deepseek-ai/${part}`;
    const { packageDir } = await resolveHost(version);
    const module = await import(pathToFileURL(createRequire(join(packageDir, 'package.json')).resolve(name)).href);
    expect(nearestSurface(version).packages[name]?.exports['.']).toEqual(Object.keys(module).toSorted());
  },
);

test.for([
  [version, 'service', 'apiProxy', 'present'],
  ['0.1.1-rc.2', 'service', 'apiProxy', 'present'],
  ['0.1.2-alpha.4', 'service', 'apiProxy', 'absent'],
  [version, 'service', 'nothing', 'absent'],
  ['0.2.0-rc.2', 'service', 'nothing', 'unknown'],
  ['0.1.0-rc.6', 'service', 'nothing', 'unknown'],
  ['0.1.1-rc.2', 'member', 'ctx.connection.requestRejection', 'absent'],
  ['0.2.2-rc.2', 'member', 'ctx.connection.requestRejection', 'present'],
  ['0.2.2-rc.3', 'member', 'ctx.connection.requestRejection', 'absent'],
  [version, 'slot', 'shell.bottom', 'absent'],
  ['0.1.7-rc.2', 'slot', 'shell.bottom', 'unknown'],
  ['0.2.1-alpha.1', 'slot', 'shell.bottom', 'present'],
] as const)('on %s the %s %s is %s', ([host, kind, name, status]) => {
  expect(new HostApi(host).find(kind, name).status).toBe(status);
});

test('each change has a version, a replacement and a source', () => {
  const isCited = (source: string) => /@[\da-f]{7}$|^reported: |\d\.\d\.\d$|[\da-f]{7}\.\./.test(source);
  expect(
    hostChanges.filter(({ since, replacement, source }) => !valid(since) || !replacement || !isCited(source)),
  ).toEqual([]);
});

test('the table agrees with the recording: nothing that it adds later is there already', () => {
  const host = new HostApi(version);
  const later = hostChanges.filter(({ since, effect }) => effect === 'added' && !isAtLeast(version, since));
  const named = later
    .flatMap(({ names }) => Object.entries(names))
    .flatMap(([kind, list]) => list.map((name) => [kind as ApiKind, String(name)] as const));
  expect(named.length).toBeGreaterThan(10);
  expect(named.filter(([kind, name]) => host.siblings(kind, name)?.includes(name))).toEqual([]);
});
