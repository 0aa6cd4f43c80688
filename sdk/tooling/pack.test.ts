import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, existsSync, readdirSync, readFileSync, utimesSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { kitPath } from './kit-paths.ts';
import { packPlugin } from './pack.ts';
import { readTarball } from './read-tarball.ts';
import { shellQuote } from './shell-quote.ts';
import { folderWith, manifest, plainPlugin, writeFiles } from './test-support/plugin-folder.ts';
import { runCli } from './test-support/run-cli.ts';

const onWindows = process.platform === 'win32';

test('the same contents give the same bytes, and other contents another name', async () => {
  const dir = plainPlugin();
  const first = await packPlugin(dir);
  const bytes = readFileSync(first.tarball);
  utimesSync(join(dir, 'lib/index.js'), 1, 1);
  chmodSync(join(dir, 'lib/index.js'), 0o600);
  expect(readFileSync((await packPlugin(dir, { out: join(dir, 'releases') })).tarball)).toEqual(bytes);
  expect(readFileSync((await packPlugin(dir)).tarball)).toEqual(bytes);

  writeFiles(dir, { 'lib/index.js': 'export const a = 2;' });
  expect(basename((await packPlugin(dir)).tarball)).not.toBe(basename(first.tarball));
});

test('a manifest with a byte-order mark and CRLF packs as a clean one does', async () => {
  const saved = `\uFEFF${JSON.stringify(manifest, undefined, '\t').replaceAll('\n', '\r\n')}\r\n\r\n`;
  const packed = await packPlugin(plainPlugin({}, { 'package.json': saved }));
  expect(basename(packed.tarball)).toBe(basename((await packPlugin(plainPlugin())).tarball));
});

test('scripts and devDependencies leave the tarball and stay in the source', async () => {
  const dir = plainPlugin({ scripts: { postinstall: 'x', lint: 'y' }, devDependencies: { a: '1' } });
  const packed = await packPlugin(dir);
  expect(packed.manifest).toEqual(manifest);
  expect(packed.warnings).toEqual([expect.stringContaining('"postinstall" script')]);
  expect(readFileSync(join(dir, 'package.json'), 'utf8')).toContain('postinstall');
});

test.skipIf(onWindows)('a helper program stays executable', async () => {
  const dir = plainPlugin({}, { 'run.sh': '' });
  chmodSync(join(dir, 'run.sh'), 0o700);
  expect([...readTarball((await packPlugin(dir)).tarball).executables]).toEqual(['run.sh']);
});

test('packing a plugin that was never built gives a warning', async () => {
  const { warnings } = await packPlugin(plainPlugin({ exports: { '.': { import: './dist/a.js' } } }));
  expect(warnings).toEqual([expect.stringContaining('dist/a.js is not in the tarball')]);
  expect((await packPlugin(plainPlugin({ main: 'lib' }))).warnings).toEqual([]);
});

test('every secret is listed, nothing is written, and the exit code is 1', () => {
  const dir = plainPlugin({}, { '.env': '', 'lib/debug.log': '' });
  const { status, stderr } = runCli(dir, 'pack', '--out', 'out');
  expect(stderr).toContain('.env is an environment file');
  expect(stderr).toContain('lib/debug.log is a log');
  expect(status).toBe(1);
  expect(existsSync(join(dir, 'out'))).toBe(false);
});

test('--json gives the tarball, the sizes and the install command', () => {
  const dir = plainPlugin();
  const report = JSON.parse(runCli(dir, 'pack', '--out', 'a b', '--json').stdout);
  expect(report.tarball).toBe(join(dir, 'a b', readdirSync(join(dir, 'a b'))[0]!));
  expect(report.files).toContainEqual({ path: 'lib/index.js', size: 19 });
  expect(report.install).toBe(`dsh plugin --profile desktop add ${shellQuote(report.tarball)}`);
});

test('a missing folder, a missing version and an unusable --out each name the cause', async () => {
  await expect(packPlugin(join(folderWith(), 'absent'))).rejects.toThrow('does not exist');
  await expect(packPlugin(plainPlugin({ version: undefined }))).rejects.toThrow('no "version"');
  const dir = plainPlugin();
  await expect(packPlugin(dir, { out: join(dir, 'package.json') })).rejects.toThrow('Cannot write');
});

test.skipIf(onWindows)('Ctrl-C ends a hanging script and leaves no scratch folder', async () => {
  const hang = `import fs from 'node:fs'; process.on('SIGTERM', () => setTimeout(fs.writeFileSync, 200, 'tidied', ''));
    setInterval(() => {}, 1000); fs.writeFileSync('pid.tmp', String(process.pid)); fs.renameSync('pid.tmp', 'pid');`;
  const dir = plainPlugin({ scripts: { prepack: 'node hang.js' } }, { 'hang.js': hang });
  const TMPDIR = folderWith();
  const cli = spawn(process.execPath, [kitPath('bin/dsh-kit.js'), 'pack', dir], { env: { ...process.env, TMPDIR } });
  const pid = await vi.waitFor(() => Number(readFileSync(join(dir, 'pid'), 'utf8')), 60_000);
  cli.kill('SIGINT');
  expect(await once(cli, 'exit')).toEqual([130, null]);
  await vi.waitFor(() => expect(() => process.kill(pid, 0)).toThrow('ESRCH'), 20_000);
  expect(existsSync(join(dir, 'tidied')), 'it had time to tidy up before it was killed').toBe(true);
  expect(readdirSync(TMPDIR).filter((name) => name.startsWith('dsh-kit'))).toEqual([]);
});
