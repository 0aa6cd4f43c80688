import { expect, test } from 'vitest';
import { located, pluginWith, verdicts } from '../test-support/plugin-in-memory.ts';

const SERVICE = "import { Service } from '@deepseek-ai/cordis';";
const UNDECLARED = 'error inject/declared-before-use';
const code = (text: string, fields = {}) => pluginWith({ 'index.js': text }, fields);
const applying = (body: string, inject = '[]') =>
  code(`export const inject = ${inject}; export function apply(ctx, config) { ${body} }`);

test.for([
  'ctx.tools.get("x");',
  'ctx.tools?.get("x");',
  'if (ctx.get("tools")) ctx.tools.get("x");',
  'ctx["tools"].get("x");',
  'const { tools } = ctx;',
  'const context = ctx; setTimeout(() => context.tools);',
  'ctx.setTimeout(() => {}, 1);',
  'ctx.config.greeting;',
  'function helper(value, other) { other.tools.get("x"); } helper(1, ctx);',
  'const helper = (given) => given.tools; if (!config) throw new Error(); helper(ctx);',
  'const helper = ({ context }) => context.tools; helper({ context: ctx });',
  'class Helper { #ctx; constructor(given) { this.#ctx = given; } run() { this.#ctx.tools; } } new Helper(ctx);',
  'ctx.inject(["llm"], (child) => child.tools);',
  'ctx.inject(["tools"], () => ctx.tools);',
  'ctx.plugin({ apply(child) { child.tools; } });',
])('an undeclared read: %s', async (body) => {
  expect(await verdicts(applying(body))).toEqual([UNDECLARED]);
});

test.for([
  'ctx.get("tools")?.get("x"); ctx.logger.info(ctx.loader, ctx.root.tools, ctx._private);',
  'try { ctx.tools; } catch {}',
  'ctx.inject(["tools"], (ctx) => ctx.inject(["llm"], (inner) => inner.tools));',
  'ctx.inject(["database"], (child) => child.database);',
  'ctx.inject(config.services, (child) => child.tools);',
  'ctx.provide("notes", {}); ctx.notes;',
  '[{}].forEach((ctx) => ctx.tools); { const ctx = {}; ctx.tools; }',
  'function paint(ctx) { ctx.fillRect(0, 0); ctx.tools; } paint(config.canvas);',
  'const describe = (value) => value.length; describe(ctx);',
  'const again = (context) => { context.plugin(again); again(context); }; again(ctx);',
])('no finding: %s', async (body) => {
  expect(await verdicts(applying(body))).toEqual([]);
});

test('a read that a helper makes only on request is a warning', async () => {
  const body = 'function setUp(context, more) { if (more) context.tools; } setUp(ctx, config.more);';
  expect(await verdicts(applying(body))).toEqual(['warning inject/declared-before-use']);
});

test.for([
  ["['tools']", []],
  ['{ tools: null }', []],
  ["Object.freeze([...['llm'], `tools`])", []],
  ["process.env.NEEDS.split(',')", []],
  ["['tools', 'logger']", ['error inject/services-exist']],
  ["['tools', 'compaction']", ['error inject/services-exist']],
  ["['tools', 'httpServer']", ['error inject/services-exist']],
  ["['tools', 'slots']", ['error inject/services-exist']],
  ["{ optional: ['tools'] }", ['error inject/well-formed']],
  ["'tools'", ['error inject/well-formed']],
] as const)('inject = %s gives %j', async ([inject, expected]) => {
  expect(await verdicts(applying('ctx.tools.get("x");', inject))).toEqual(expected);
});

test.for([
  `${SERVICE} export default class extends Service { static inject = [NEEDS]; constructor(ctx) { super(ctx, 'demo'); } run() { this.ctx.tools; } }`,
  `${SERVICE} class Demo extends Service { run() { this.ctx.tools; } } Demo.inject = [NEEDS]; export default Demo;`,
  'export default class { static { this.inject = [NEEDS]; } constructor({ tools }) {} }',
  'const plugin = (ctx) => ctx.tools; plugin.inject = [NEEDS]; export default plugin;',
  'export default Object.assign((ctx) => ctx.tools, { inject: [NEEDS] });',
  'const define = (given) => ({ ...given }); export default define({ inject: [NEEDS], apply: (ctx) => ctx.tools });',
])('inject is read from: %s', async (text) => {
  expect(await verdicts(code(text.replace('NEEDS', "'tools'")))).toEqual([]);
  expect(await verdicts(code(text.replace('NEEDS', "'llm'")))).toEqual([UNDECLARED]);
  expect(await verdicts(code(text.replace('NEEDS', "'tools', 'toolz'")))).toEqual(['error inject/services-exist']);
});

test('the context is followed into other files, CommonJS ones too', async () => {
  const plugin = pluginWith({
    'index.js': "import { setUp } from './a.js'; export const apply = (ctx) => setUp(ctx);",
    'a.js': "import old from './b.cjs'; export function setUp(context) { old.add(context); }",
    'b.cjs': 'module.exports = {\n  add(c) { c.tools.register({}); },\n};',
  });
  expect(await located(plugin)).toEqual([`${UNDECLARED} b.cjs:2`]);
});

test("another plugin's service is a warning when it is a peer, and no finding when it is installed", async () => {
  const text = "export const inject = ['notes']; export function apply() {}";
  const provider = { ...code("export const apply = (ctx) => { ctx.provide('notes', {}); };"), name: 'dsh-notes' };
  provider.files = new Map([...provider.files, ['cordis.patch.yml', Buffer.from('- insert: [{ name: dsh-notes }]')]]);
  provider.manifest = { ...provider.manifest, name: 'dsh-notes' };
  expect(await verdicts(code(text, { peerDependencies: { 'dsh-notes': '*' } }))).toEqual([
    'warning inject/services-exist',
  ]);
  expect(await verdicts(code(text), { companions: [provider] })).toEqual([]);
});

test('a misspelt optional service is a warning', async () => {
  expect(await verdicts(applying('ctx.inject(["webserver"], () => {});'))).toEqual(['warning inject/services-exist']);
});

test('a plugin that says it is for the web is not judged on the headless profile', async () => {
  const text = "export const inject = ['webServer']; export function apply() {}";
  expect(await verdicts(code(text, { dshKit: { webOnly: true } }))).toEqual([]);
});
