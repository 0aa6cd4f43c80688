import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { satisfies } from 'semver';
import { expect, test } from 'vitest';
import { kitPath, kitVersion } from '../kit-paths.ts';
import { readManifest } from '../manifest.ts';
import { packPlugin } from '../pack.ts';
import { readTarball } from '../read-tarball.ts';
import { folderWith, text } from '../test-support/plugin-folder.ts';
import { runCli } from '../test-support/run-cli.ts';
import { packageNameFor } from './package-name.ts';
import { listTemplates } from './templates.ts';

const create = (cwd: string, ...args: string[]) => runCli(cwd, 'create', ...args, '--yes', '--no-install');

test.each(listTemplates())('the $name template gives a complete plugin that packs', async ({ name }) => {
  const cwd = folderWith();
  const { files } = JSON.parse(create(cwd, '@acme/notes', '--template', name, '--json').stdout);
  const dir = join(cwd, '@acme/notes');
  expect(files).toEqual(expect.arrayContaining(['.gitignore', '.github/workflows/dsh-plugin.yml', 'tsconfig.json']));
  const unfilled = /__[A-Z_]+__|#if /;
  const texts = files.filter((file: string) => !file.endsWith('.tgz'));
  expect(texts.filter((file: string) => unfilled.test(readFileSync(join(dir, file), 'utf8')))).toEqual([]);

  const packed = await packPlugin(dir);
  expect(packed.name).toBe('@acme/notes');
  expect([...packed.files.keys()]).toEqual(expect.arrayContaining(['lib/index.js', 'icon.svg', 'locale/zh.json']));

  const { engines, devDependencies } = readManifest(dir) as any;
  const admitted = (version: string) => satisfies(version, engines.dsh, { includePrerelease: true });
  expect(['0.1.0-rc.8', '0.2.0-rc.2', '0.3.0-alpha.1'].map(admitted)).toEqual([true, true, false]);
  const { 'dsh-plugin-kit': kit, ...tools } = devDependencies as Record<string, string>;
  expect(kit).toBe(`file:vendor/dsh-plugin-kit-${kitVersion()}.tgz`);
  const usedByKit = (tool: string) => String(readManifest(kitPath('node_modules', tool)).version);
  expect(Object.entries(tools).filter(([tool, range]) => !satisfies(usedByKit(tool), range))).toEqual([]);

  // The template turns off pnpm's installing of peers.
  const vitest = readManifest(kitPath('node_modules/vitest')) as any;
  const peers = Object.keys(vitest.peerDependencies).filter((peer) => !vitest.peerDependenciesMeta[peer]?.optional);
  expect(Object.keys(tools)).toEqual(expect.arrayContaining(peers));
});

test('the vendored kit is built and runs no script, and the output ends with the next commands', () => {
  const cwd = folderWith();
  const { stdout } = create(cwd, 'notes', '--package-manager', 'pnpm');
  expect(stdout).toMatch(/cd notes\n {2}pnpm install\n {2}pnpm run dev\n {2}pnpm test\n {2}pnpm run package\n$/);
  const { files } = readTarball(join(cwd, `notes/vendor/dsh-plugin-kit-${kitVersion()}.tgz`));
  expect([...files.keys()]).toEqual(expect.arrayContaining(['dist/sdk/host/index.js', 'templates/common/_gitignore']));
  expect(JSON.parse(text(files.get('package.json')))).not.toHaveProperty('scripts');
});

test('one file in the way stops everything', () => {
  const dir = folderWith({ 'README.md': 'mine' });
  expect(create(dir, '.')).toMatchObject({ status: 2, stderr: expect.stringContaining('already has README.md') });
  expect(readdirSync(dir)).toEqual(['README.md']);
  expect(readFileSync(join(dir, 'README.md'), 'utf8')).toBe('mine');
});

test.each([
  [['--template', '../docs'], 'Use one of:'],
  [['--name', "It's mine"], 'cannot be a package name'],
])('refuses %j before writing', (args, message) => {
  const cwd = folderWith();
  expect(create(cwd, 'notes', ...args)).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
  expect(existsSync(join(cwd, 'notes'))).toBe(false);
});

test.each([
  ['My Notes', 'my-notes'],
  ['我的插件', 'dsh-plugin'],
  ['a/@Acme/notes', '@acme/notes'],
  ['url', 'dsh-url'],
])('the folder %s gives the name %s', (folder, name) => {
  expect(packageNameFor(folder)).toBe(name);
});
