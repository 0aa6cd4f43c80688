import { readdirSync } from 'node:fs';
import { globSync } from 'tinyglobby';
import { expect, test } from 'vitest';
import { kitPath } from '../../../sdk/tooling/kit-paths.ts';
import { knownHosts } from '../../hosts/known-hosts.ts';
import { packFolder } from './test-support/pack-fixture.ts';
import { check, located, RECORDED } from './test-support/plugin-in-memory.ts';

const FOLDER = 'fixtures/plugins/static';
const NEWER = { host: '0.2.0-rc.2' };

const faulty = [
  ['missing-export', 'imports/names-exported index.js:1'],
  ['missing-subpath', 'imports/packages-present index.js:1'],
  ['missing-package', 'imports/packages-present index.js:1'],
  ['session-events', 'api/members-exist index.js:2', NEWER],
  ['removed-event', 'api/events-emitted index.js:2', NEWER],
  ['wrong-loader-id', 'bundle/registers-itself client.js:2'],
  ['es-module-client', 'bundle/registers-itself client.js:1'],
  ['unknown-client-module', 'bundle/modules-provided client.js:4'],
  ['keyed-slot-without-key', 'bundle/slots-exist client.js:10'],
  ['misspelt-slot', 'bundle/slots-exist client.js:9'],
  ['absent-client-service', 'bundle/services-exist client.js:7'],
  ['bundled-react', 'bundle/shared-react client.js:5'],
  ['no-bundle', 'manifest/declares-bundle package.json:1'],
  ['hidden-package-json', 'manifest/declares-client package.json:6'],
  ['row-id-taken', 'patch/unique-ids cordis.patch.yml:2'],
  ['row-names-other-package', 'patch/rows-load cordis.patch.yml:3'],
  ['unquoted-scope', 'patch/well-formed cordis.patch.yml:3'],
  ['empty-patch', 'patch/well-formed cordis.patch.yml:1'],
  ['byte-order-mark', 'manifest/readable package.json:1'],
  ['custom-log-type', 'api/known-log-types index.js:2'],
  ['plugin-source-kind', 'api/current-idioms index.js:4', NEWER],
  ['caret-excludes-prerelease', 'manifest/admits-host package.json:15', NEWER],
  ['caret-on-older-line', 'manifest/admits-host package.json:15', NEWER],
  ['second-tools', 'dependencies/one-host-copy package.json:15'],
  ['install-script', 'package/no-install-script package.json:15'],
  ['chunk-not-packed', 'imports/files-packed index.js:1'],
  ['client-not-packed', 'manifest/declares-client package.json:8'],
  ['unscoped-cordis', 'imports/packages-present index.js:1'],
  ['unknown-service', 'inject/services-exist index.js:1'],
  ['required-optional', 'inject/well-formed index.js:1'],
  ['undeclared-service', 'inject/declared-before-use index.js:2'],
] as const;

test.for(faulty)('%s gives exactly: %s', async ([name, finding, options]) => {
  expect(await located(await packFolder(FOLDER, name), options)).toEqual([`error ${finding}`]);
});

test('a web-only service is an error on the headless profile and a warning on the web profile', async () => {
  const plugin = await packFolder(FOLDER, 'web-only-service');
  expect(await located(plugin, { profile: 'headless' })).toEqual(['error inject/services-exist index.js:1']);
  expect(await located(plugin)).toEqual(['warning inject/every-profile index.js:1']);
});

test('a second Cordis is a warning, because the host runs with it', async () => {
  const plugin = await packFolder(FOLDER, 'second-cordis');
  expect(await located(plugin)).toEqual(['warning dependencies/one-host-copy package.json:15']);
});

test.for(['session-events', 'removed-event', 'plugin-source-kind', 'caret-on-older-line'])(
  '%s is sound on the host that it was written for',
  async (name) => {
    expect(await located(await packFolder(FOLDER, name), { host: RECORDED })).toEqual([]);
  },
);

test.for(['healthy-host', 'healthy-client'])('%s passes every check on every known host', async (name) => {
  const plugin = await packFolder(FOLDER, name);
  for (const { version } of knownHosts) {
    const results = await check(plugin, { host: version, strict: true });
    expect(results.filter(({ outcome }) => outcome !== 'passed')).toEqual([]);
  }
});

test('every fixture is accounted for', () => {
  const named = [
    ...faulty.map(([name]) => name),
    'web-only-service',
    'second-cordis',
    'healthy-host',
    'healthy-client',
  ];
  expect(readdirSync(kitPath(FOLDER)).toSorted()).toEqual(named.toSorted());
});

test('no healthy plugin among the live fixtures gets a static error', async () => {
  const healthy = globSync('fixtures/plugins/*/*/healthy*', {
    cwd: kitPath(),
    onlyDirectories: true,
    expandDirectories: false,
  });
  expect(healthy.length).toBeGreaterThan(10);
  for (const folder of healthy) {
    const errors = (await located(await packFolder(folder))).filter((finding) => finding.startsWith('error'));
    expect(errors, folder).toEqual([]);
  }
});
