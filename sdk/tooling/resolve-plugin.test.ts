import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { packPlugin } from './pack.ts';
import { resolvePlugin } from './resolve-plugin.ts';
import { folderWith, manifest, plainPlugin, text } from './test-support/plugin-folder.ts';

const resolve = (spec: string, options = {}) => resolvePlugin(spec, folderWith(), options);
const names = (plugin: { files: ReadonlyMap<string, unknown> }) => [...plugin.files.keys()].toSorted();

const ownBuild = {
  'package.json': { ...manifest, files: ['lib'], scripts: { prepack: 'node make.js' } },
  'src/index.ts': 'not even TypeScript',
  'make.js': "import fs from 'node:fs'; fs.mkdirSync('lib'); fs.writeFileSync('lib/index.js', 'own'); console.log('x')",
};

test('a tarball keeps its bytes, under a name that follows its contents', async () => {
  const { tarball } = await packPlugin(plainPlugin());
  const bytes = readFileSync(tarball);
  const plugin = await resolve(join(folderWith({ 'any.tgz': bytes }), 'any.tgz'));
  expect(plugin.tarball).toMatch(/acme-notes-1\.2\.3-[\da-f]{12}\.tgz$/);
  expect(readFileSync(plugin.tarball)).toEqual(bytes);
});

test('a faulty manifest is kept as written, for the checks to name', async () => {
  const written = '\uFEFF{\r\n"files": "lib", "main": 3, "bin": [], "scripts": 7\r\n}';
  const plugin = await resolve(folderWith({ 'package.json': written, '.env': 'A=1' }));
  expect(text(plugin.files.get('package.json'))).toBe(written);
  expect(names(plugin)).toEqual(['.env', 'package.json']);
  expect(plugin.name).toBe('unnamed');
});

test('a name cannot steer the tarball out of the scratch folder', async () => {
  const scratch = folderWith();
  const { tarball } = await resolvePlugin(plainPlugin({ name: '../../x', version: '/../..' }), scratch);
  expect(dirname(tarball)).toBe(scratch);
});

test.each([
  ['trailing commas', '{"name": "a",}'],
  ['UTF-16', Buffer.from('\uFEFF{"name": "a"}', 'utf16le')],
  ['a list', '[]'],
])('a manifest with %s is blamed on the plugin', async (_name, bytes) => {
  await expect(resolve(folderWith({ 'package.json': bytes }))).rejects.toMatchObject({ blame: 'plugin' });
});

test.each(['./absent', 'absent.tgz', 'plugins/absent', 'a@file:..', 'a@..'])('%s is a missing path', async (spec) => {
  await expect(resolve(spec)).rejects.toMatchObject({ blame: 'usage', message: expect.stringMatching(/not exist\.$/) });
});

test('a folder ships what npm would ship', async () => {
  const files = { '.npmignore': 'notes/\r\n', 'notes/a': '', 'node_modules/a/b': '', '.npmrc': '', '@types/a': '' };
  expect(names(await resolve(plainPlugin({}, files)))).toEqual(['@types/a', 'lib/index.js', 'package.json']);
  const listed = plainPlugin({ files: ['docs', '!docs/b'] }, { 'docs/a': '', 'docs/b': '', 'README.md': '', c: '' });
  expect(names(await resolve(listed))).toEqual(['README.md', 'docs/a', 'lib/index.js', 'package.json']);
});

test("a plugin's own prepack script builds it", async () => {
  expect(text((await resolve(folderWith(ownBuild))).files.get('lib/index.js'))).toBe('own');
});

test('with scripts off, an unbuilt plugin is refused and not blamed', async () => {
  const dir = folderWith(ownBuild);
  await expect(resolve(dir, { runScripts: false })).rejects.toMatchObject({ blame: 'usage' });
  expect(existsSync(join(dir, 'lib'))).toBe(false);
});

test('a failing script is blamed on the plugin, with its output', async () => {
  const dir = folderWith({ ...ownBuild, 'make.js': 'throw new Error("no compiler")' });
  await expect(resolve(dir)).rejects.toMatchObject({
    blame: 'plugin',
    message: expect.stringContaining('no compiler'),
  });
});

test('output of another tool beside src/index.ts ships as it is', async () => {
  const plugin = await resolve(plainPlugin({}, { 'src/index.ts': 'export const b = 2;' }));
  expect(text(plugin.files.get('lib/index.js'))).toBe('export const a = 1;');
});

test('in a pnpm monorepo, workspace ranges and publishConfig are applied without running code', async () => {
  const root = folderWith({
    'pnpm-workspace.yaml': 'packages: ["*"]',
    '.pnpmfile.cjs': 'throw new Error("ran")',
    'base/package.json': { name: 'base', version: '4.5.6' },
    'notes/lib/index.js': '',
    'notes/package.json': {
      ...manifest,
      dependencies: { base: 'workspace:^' },
      publishConfig: { exports: './lib/index.js' },
      scripts: { prepack: 'exit 1', prepare: 'exit 1' },
    },
  });
  mkdirSync(join(root, 'notes/node_modules'));
  symlinkSync(join(root, 'base'), join(root, 'notes/node_modules/base'), 'junction');
  const plugin = await resolve(join(root, 'notes'), { runScripts: false });
  expect(plugin.manifest).toMatchObject({ dependencies: { base: '^4.5.6' }, exports: './lib/index.js' });
});

test('a registry spec is fetched from the configured registry', async () => {
  const bytes = readFileSync((await packPlugin(plainPlugin({ name: 'notes' }))).tarball);
  const registry = createServer((request, response) => {
    const dist = { tarball: `http://${request.headers.host}/notes.tgz` };
    const versions = { '1.2.3': { name: 'notes', version: '1.2.3', dist } };
    if (request.url === '/notes.tgz') response.end(bytes);
    else if (request.url === '/notes') response.end(JSON.stringify({ name: 'notes', versions }));
    else response.writeHead(404).end('{}');
  }).listen(0, '127.0.0.1');
  await once(registry, 'listening');
  onTestFinished(() => {
    registry.close();
    vi.unstubAllEnvs();
  });
  // npm reads these in any case of letters.
  for (const key of Object.keys(process.env)) if (/^npm_config_/i.test(key)) vi.stubEnv(key, undefined);
  vi.stubEnv('npm_config_registry', `http://127.0.0.1:${(registry.address() as AddressInfo).port}`);
  vi.stubEnv('npm_config_noproxy', '127.0.0.1');
  vi.stubEnv('npm_config_cache', folderWith());

  expect(readFileSync((await resolve('notes@^1')).tarball)).toEqual(bytes);
  await expect(resolve('absent')).rejects.toThrow(/does not exist here.*404/s);
});
