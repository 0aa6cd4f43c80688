import { describe, expect, test } from 'vitest';
import { check, type Files, located, pluginWith, verdicts } from '../test-support/plugin-in-memory.ts';

const APPLY = '\nexport function apply() {}';
const TOOLS = "'@deepseek-ai/dsh-tools'";
const REQUIRE = "import { createRequire as make } from 'node:module'; const load = make(import.meta.url);";
const module = (code: string, files: Files = {}, fields = {}) =>
  pluginWith({ 'index.js': code + APPLY, ...files }, fields);

test.for([
  "// import 'nothing'\n/* require('nothing') */ const text = \"import 'nothing'\";",
  "const own = { require() {}, import() {} }; own.require('nothing'); own.import('nothing');",
  "function load(require) { return require('nothing'); }",
  `const brackets = '${'('.repeat(5000)}';`,
  "import fs from 'fs'; import 'node:sqlite';",
  "try { await import('nothing'); } catch {}",
  "await import('./nothing.js').catch(() => null);",
  "import('nothing').then(() => {}, () => {});",
  "await Promise.allSettled([import('nothing')]);",
  "const load = () => import('nothing'); try { await load(); } catch {}",
  "async function attempt(work) { try { return await work(); } catch {} } await attempt(() => import('nothing'));",
  `${REQUIRE} try { load('nothing'); } catch {}`,
  `import * as tools from ${TOOLS}; const make = tools.createTool ?? tools.defineTool;`,
  `import * as tools from ${TOOLS}; if ('createTool' in tools) tools.createTool();`,
  `const { createTool } = await import(${TOOLS}); if (createTool) createTool();`,
  `import tools, { defineTool as define } from ${TOOLS}; import '@deepseek-ai/dsh-tools/invariant';`,
  "const here = typeof __dirname === 'undefined' ? import.meta.dirname : __dirname;",
  "import { createRequire } from 'node:module'; const require = createRequire(import.meta.url); require('node:fs');",
  "import { createRequire } from 'node:module'; createRequire(process.argv[1])('nothing');",
])('no finding, case %#', async (code) => {
  expect(await verdicts(module(code))).toEqual([]);
});

test.for([
  ["import 'nothing';", 'error imports/packages-present'],
  ["export * from 'nothing';", 'error imports/packages-present'],
  ["const name = 'nothing'; await import(name);", 'error imports/packages-present'],
  ["try { await import('nothing'); } catch (error) { throw error; }", 'error imports/packages-present'],
  ["try { await import('nothing'); } finally {}", 'error imports/packages-present'],
  [`${REQUIRE} load('nothing');`, 'error imports/packages-present'],
  ["import Schema from 'schemastery';", 'error imports/packages-present'],
  ["export const later = () => import('nothing');", 'warning imports/packages-present'],
  ["import 'zod';", 'warning imports/packages-present'],
  [`export { createTool } from ${TOOLS};`, 'error imports/names-exported'],
  [`import * as tools from ${TOOLS}; tools.createTool();`, 'error imports/names-exported'],
  [`const { createTool } = await import(${TOOLS});`, 'error imports/names-exported'],
  [`import(${TOOLS}).then((tools) => tools.createTool());`, 'error imports/names-exported'],
  ["import cordis from '@deepseek-ai/cordis';", 'error imports/names-exported'],
  ["export const later = () => import('./chunk-1.js');", 'error imports/files-packed'],
  ["import './other';", 'error imports/files-packed'],
  ["import './Other.js';", 'error imports/files-packed'],
  ["import '../shared/index.js';", 'error imports/files-packed'],
  ["import '/home/me/other.js';", 'error imports/files-packed'],
  ["import '#other';", 'error imports/files-packed'],
  ["import { two } from './other.js';", 'error imports/files-packed'],
  ["import data from './package.json';", 'error imports/files-packed'],
  [
    "import { Worker } from 'node:worker_threads'; new Worker(new URL('./worker.js', import.meta.url));",
    'warning imports/files-packed',
  ],
  ['const port: number = 1;', 'error entry/module-format'],
  ["const fs = require('node:fs');", 'error entry/module-format'],
  ['module.exports = {};', 'error entry/module-format'],
  ['const here = __dirname;', 'error entry/module-format'],
  [`const deep = ${'['.repeat(50_000)}${']'.repeat(50_000)};`, 'error entry/module-format'],
  [`const chain = ${'a ? f(1, 2) : '.repeat(50_000)}c;`, 'error entry/module-format'],
] as const)('case %#: $1', async ([code, verdict]) => {
  expect(await located(module(code, { 'other.js': 'export const one = 1;' }))).toEqual([`${verdict} index.js:1`]);
});

test('files are followed through imports, subpath imports, escapes and cycles', async () => {
  const files = {
    '中 文.js': "export * from '#deep'; import './index.js'; import data from './package.json' with { type: 'json' };",
    'lib/deep.js': "export const one = 1;\nimport 'nothing';",
    'unused.js': "import 'nothing';",
  };
  const plugin = module("import { one } from './中%20文.js?v=1';", files, { imports: { '#deep': './lib/deep.js' } });
  expect(await located(plugin)).toEqual(['error imports/packages-present lib/deep.js:2']);
});

test('re-exports that form a ring, or a very long chain, give no finding', async () => {
  const ring = { 'a.js': "export * from './b.js'; export const a = 1;", 'b.js': "export * from './a.js';" };
  expect(await verdicts(module("import { a } from './a.js'; import { a as again } from './b.js';", ring))).toEqual([]);
  const chain = Array.from({ length: 3000 }, (_, index) => [`${index}.js`, `export * from './${index + 1}.js';`]);
  const files = { ...Object.fromEntries(chain), '3000.js': 'export const last = 1;' };
  expect(await verdicts(module("import { last } from './0.js';", files))).toEqual([]);
});

test.for([
  [{ dependencies: { other: '1' } }, 'other/sub', []],
  [{ devDependencies: { other: '1' } }, 'other', ['error imports/packages-present']],
  [{ peerDependencies: { cordis: '4' } }, 'cordis', ['error imports/packages-present']],
  [{ peerDependencies: { 'dsh-other': '1' } }, 'dsh-other', ['warning imports/packages-present']],
] as const)('with %j, importing %s gives %j', async ([fields, specifier, expected]) => {
  expect(await verdicts(module(`import '${specifier}';`, {}, fields))).toEqual(expected);
});

describe('on a host that was not recorded', () => {
  const outcomeOf = async (code: string, host: string) =>
    (await check(module(code), { host })).find(({ id }) => id === 'imports/packages-present');

  test('a removal that the table lists is an error, with its source', async () => {
    const code = "import '@deepseek-ai/dsh-session/invariant';";
    expect(await outcomeOf(code, '0.2.0-rc.2')).toMatchObject({ outcome: 'passed' });
    expect(await outcomeOf(code, '0.2.1-alpha.1')).toMatchObject({
      outcome: 'failed',
      findings: [{ evidence: expect.stringContaining('remove-runtime-invariants/guide.md@f7ef25e') }],
    });
  });

  test('a name that the table lacks is unknown, and neither passes nor fails', async () => {
    expect(await outcomeOf("import '@deepseek-ai/dsh-browser-use';", '0.2.0-rc.2')).toMatchObject({
      outcome: 'skipped',
      reason: expect.stringMatching(/^Unknown: .*dsh-browser-use/),
    });
  });
});

describe('the shape of an entry', () => {
  test.for([
    ['export default function plugin() {}', 'module', []],
    ['export default class {}', 'module', []],
    ['const plugin = { apply() {} }; export { plugin as default };', 'module', []],
    ["export * from '@deepseek-ai/dsh-tool-todo';", 'module', []],
    ['export default makePlugin();', 'module', []],
    ['export function apply() {}', undefined, []],
    ['exports.apply = () => {}; return;', undefined, []],
    ['module.exports = function () {};', 'commonjs', []],
    ['Object.assign(module.exports, { apply() {} });', 'commonjs', []],
    ["Object.defineProperty(exports, '__esModule', { value: true }); exports.default = () => {};", 'commonjs', []],
    ['export function activate() {}', 'module', ['error entry/exports-plugin']],
    ['export default { name: "demo" }; export function apply() {}', 'module', ['error entry/exports-plugin']],
    ['module.exports = { setup() {} };', 'commonjs', ['error entry/exports-plugin']],
    ['export function apply() {}', 'commonjs', ['error entry/module-format']],
    ["export const inject = ['tools']; export default () => {};", 'module', ['warning entry/exports-plugin']],
  ] as const)('%s as %s gives %j', async ([code, type, expected]) => {
    expect(await verdicts(pluginWith({ 'index.js': code }, { type }))).toEqual(expected);
  });
});
