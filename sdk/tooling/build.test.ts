import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { runInNewContext } from 'node:vm';
import { originalPositionFor, TraceMap } from '@jridgewell/trace-mapping';
import { expect, test } from 'vitest';
import { buildPlugin } from './build.ts';
import { kitPath } from './kit-paths.ts';
import { type Files, folderWith, manifest, writeFiles } from './test-support/plugin-folder.ts';
import { runCli } from './test-support/run-cli.ts';

const source = (files: Files = {}, fields = {}) =>
  folderWith({ 'package.json': { ...manifest, ...fields }, 'src/index.ts': 'export const a: number = 1;', ...files });
const output = (dir: string, file = 'index.js') => readFileSync(join(dir, 'lib', file), 'utf8');

test('the host half runs as ESM with a bundled CommonJS library and its own createRequire', async () => {
  const dir = source({
    'node_modules/old/package.json': {},
    'node_modules/old/index.js': 'exports.sep = require("path").posix.sep;',
    'src/index.ts': `import { createRequire } from 'node:module'; import { sep } from 'old';
      const require = createRequire(import.meta.url); console.log(sep, typeof require('node:test'));`,
  });
  await buildPlugin(dir);
  rmSync(join(dir, 'node_modules'), { recursive: true });
  expect(execFileSync(process.execPath, [join(dir, 'lib/index.js')], { encoding: 'utf8' })).toBe('/ function\n');
});

test('host packages and dependencies stay external, and only the used part of the SDK comes in', async () => {
  const imports = `export { a } from '@deepseek-ai/dsh-tools/x'; export { b } from 'left/out';
    export { runInBackground } from 'dsh-plugin-kit/host';`;
  const dir = source({ 'src/index.ts': imports }, { dependencies: { left: '1', 'dsh-plugin-kit': '1' } });
  expect((await buildPlugin(dir)).warnings).toEqual([]);
  expect(output(dir).match(/(?<=from ")[^"]+/g)).toEqual(['@deepseek-ai/dsh-tools/x', 'left/out']);
  expect(output(dir)).toContain('function runInBackground');
  expect(output(dir).length).toBeLessThan(5000);
  expect(output(dir) + output(dir, 'index.js.map')).not.toContain(kitPath().slice(1));
});

test("the client half is a classic script that takes React from the loader's require", async () => {
  const client = `import icon from './icon.svg';
    export const apply = () => <img src={icon} alt={process.env.NODE_ENV + '图'} />;`;
  const dir = source({ 'src/client/index.tsx': client, 'src/client/icon.svg': '<svg/>' });
  await buildPlugin(dir);
  const loaded: any[] = [];
  runInNewContext(output(dir, 'client.js'), { window: { __ModuleLoader__: { load: (m: any) => loaded.push(m) } } });
  const provided: any = { 'react/jsx-runtime': { jsx: (_tag: string, props: object) => props } };
  expect(loaded.map(({ id }) => id)).toEqual(['@acme/notes']);
  expect(loaded[0].factory((name: string) => provided[name]).apply()).toEqual({
    src: 'data:image/svg+xml,<svg/>',
    alt: 'production图',
  });
});

test.each([
  ['index.js', 'src/index.ts'],
  ['client.js', 'src/client.ts'],
])('the map of %s leads to the source line', async (file, path) => {
  const dir = source({ [path]: 'type A = 1;\r\n\r\nexport function apply() {\r\n  setInterval(apply);\r\n}' });
  await buildPlugin(dir);
  const lines = output(dir, file).split('\n');
  const line = lines.findIndex((each) => each.includes('setInterval'));
  const position = { line: line + 1, column: lines[line]!.indexOf('setInterval') };
  const map = new TraceMap(output(dir, `${file}.map`));
  expect(originalPositionFor(map, position)).toMatchObject({ source: `../${path}`, line: 4 });
});

test('a compile error gives its position, exits 1 and leaves the last build', async () => {
  const dir = source();
  await buildPlugin(dir);
  const before = output(dir);
  writeFiles(dir, { 'src/index.ts': 'export const a = 2;', 'src/client.ts': '\nconst 名 = ;' });
  const { status, stdout, stderr } = runCli(dir, 'build', '--json');
  expect(stderr).toMatch(/^dsh-kit: The client half does not compile/);
  expect(JSON.parse(stdout).error.message).toContain('src/client.ts:2:11: Unexpected ";"');
  expect(status).toBe(1);
  expect(output(dir)).toBe(before);
});

test('a rebuild touches only what changed, and removes only what the kit generated', async () => {
  const dir = source(
    { 'src/w.ts': '#!/usr/bin/env node\n', 'lib/mine.js': '' },
    { dshKit: { entries: { w: 'src/w.ts' } } },
  );
  await buildPlugin(dir);
  expect(existsSync(join(dir, 'lib/w.js'))).toBe(true);
  writeFiles(dir, { 'package.json': manifest, 'src/client.ts': 'export const b = 1;' });
  const { files } = await buildPlugin(dir);
  expect(files.filter((file) => file.changed).map((file) => file.path)).toEqual(['lib/client.js', 'lib/client.js.map']);
  expect(readdirSync(join(dir, 'lib')).filter((name) => !/^(index|client)/.test(name))).toEqual(['mine.js']);
});

test('a file that the kit did not generate is never overwritten', async () => {
  const dir = source({ 'lib/index.js': 'by hand' });
  await expect(buildPlugin(dir)).rejects.toThrow('was not built by dsh-kit');
  expect(output(dir)).toBe('by hand');
});

test("a build runs none of the plugin's configuration files", () => {
  const dir = source({
    'src/client.ts': 'import "./a.css";',
    'src/a.css': '@import "./b.css";',
    'src/b.css': 'b { color: red }',
    'postcss.config.cjs': 'throw new Error("ran")',
    'tsup.config.js': 'throw new Error("ran")',
  });
  expect(runCli(dir, 'build')).toMatchObject({ status: 0, stderr: '' });
  expect(output(dir, 'client.js')).toContain('color:red');
});

test('a fault in a stylesheet gives its own position', async () => {
  const dir = source({ 'src/client.ts': 'import "./a.css";', 'src/a.css': '\n@import "./absent.css";' });
  await expect(buildPlugin(dir)).rejects.toThrow('src/a.css:2:9: Could not resolve');
});

test.each([[{ '../x': 'src/index.ts' }], [{ client: 'src/index.ts' }], [{ a: 'src/absent.ts' }], [['src/index.ts']]])(
  'refuses the entries %j',
  async (entries) => {
    await expect(buildPlugin(source({}, { dshKit: { entries } }))).rejects.toThrow('dshKit.entries');
  },
);
