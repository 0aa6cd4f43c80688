import { expect, test } from 'vitest';
import { clientBundle, pluginWith, verdicts } from '../test-support/plugin-in-memory.ts';

const PRIMITIVES = "'@deepseek-ai/dsh-client-ui-primitives'";
const script = (text: string, fields = {}) => pluginWith({ 'client.js': text }, fields);
const applying = (body: string, fields = {}) =>
  script(clientBundle(`exports.inject = ['slots']; exports.apply = (ctx) => { ${body} };`), fields);
const entry = (slot: string, options: string) =>
  `ctx.slots.inject('${slot}', () => ctx.slots.register({ name: '${slot}', ${options} }, View));`;

test.for([
  "__ModuleLoader__.load({ id: 'demo/client', factory: () => ({ apply() {} }) });",
  "(() => { const loader = globalThis['__ModuleLoader__'], id = 'demo'; loader.load({ id, factory }); function factory() { return () => {}; } })();",
  'window.__ModuleLoader__.load({ id: document.currentScript.dataset.id, factory: build() });',
  clientBundle('module.exports = { apply() {} };'),
  clientBundle("if (typeof process !== 'undefined') process.env.DEBUG; exports.default = class {};"),
])('the page loads: %s', async (text) => {
  expect(await verdicts(script(text))).toEqual([]);
});

test.for([
  'module.exports = { apply() {} };',
  '// window.__ModuleLoader__.load({ id: "demo" })',
  "window.__ModuleLoader__.load({ id: 'demo' });",
  'window.__ModuleLoader__.load({ factory: () => ({ apply() {} }) });',
  "window.__ModuleLoader__.load({ id: 'demo', factory() { const plugin = { apply() {} }; } });",
  "window.__ModuleLoader__.load({ id: 'demo', factory() { exports.apply = () => {}; return module.exports; } });",
  clientBundle('exports.activate = () => {};'),
  clientBundle('exports.apply = () => import.meta.url;'),
  clientBundle('exports.apply = () => <div />;'),
  clientBundle('const mode = process.env.NODE_ENV; exports.apply = () => {};'),
])('the page fails on: %s', async (text) => {
  expect(await verdicts(script(text))).toEqual(['error bundle/registers-itself']);
});

test.for([
  ["require('react-dom/client'); require('@deepseek-ai/dsh-client-runtime/client');", undefined],
  [
    "try { require('@deepseek-ai/dsh-client-store'); } catch { require('@deepseek-ai/dsh-client-runtime/client'); }",
    undefined,
  ],
  [`const ui = require(${PRIMITIVES}); ui.IconRefreshRegular ?? ui.Button;`, undefined],
  ["require('node:fs');", 'error bundle/modules-provided'],
  ["require('./chunk.js');", 'error bundle/modules-provided'],
  ["require('react/jsx-dev-runtime');", 'error bundle/modules-provided'],
  ["require('@deepseek-ai/dsh-tools');", 'error bundle/modules-provided'],
  [`const { Carousel } = require(${PRIMITIVES});`, 'error bundle/modules-provided'],
  ["require('@deepseek-ai/dsh-client-ui-theme/client');", 'warning bundle/modules-provided'],
  ["ctx.locale.bind('demo');", 'error inject/declared-before-use'],
  ["ctx.inject(['configForms'], () => {});", undefined],
  [entry('settings.section', 'order: 1'), 'error bundle/slots-exist'],
  [entry('conversation.chat.turnTail', "id: 'a'"), 'error bundle/slots-exist'],
  [entry('settings.section', '...options'), undefined],
  [
    "const add = (slots, name) => slots.inject(name, () => {}); add(ctx.slots, 'sidebar.nowhere');",
    'error bundle/slots-exist',
  ],
  ["const slots = { inject() {} }; slots.inject('nowhere');", undefined],
  [entry('rightbar', ''), 'error bundle/slots-exist'],
  [entry('rightbar', '') + entry('details', ''), undefined],
  [
    entry('shell.overlay', "id: 'a', children: { 'demo.row': { kind: 'list' } }") + entry('demo.row', "id: 'b'"),
    undefined,
  ],
] as const)('%s gives %s', async ([body, verdict]) => {
  expect(await verdicts(applying(body))).toEqual(verdict ? [verdict] : []);
});

test('a removed package that dsh.client lists is a warning', async () => {
  const client = { platform: 'web', inject: ['@deepseek-ai/dsh-client-runtime'] };
  const plugin = applying('', { dsh: { bundle: { patch: 'cordis.patch.yml' }, client } });
  expect(await verdicts(plugin)).toEqual([]);
  expect(await verdicts(plugin, { host: '0.2.0-rc.2' })).toEqual(['warning bundle/modules-provided']);
});

test('a declared external has arrived when it is required', async () => {
  const external = ['@deepseek-ai/dsh-client-ui-theme/client'];
  const dsh = { bundle: { patch: 'cordis.patch.yml' }, client: { platform: 'web', external } };
  expect(await verdicts(applying(`require('${external[0]}');`, { dsh }))).toEqual([]);
});

test.for([
  ["require('@deepseek-ai/dsh-client-runtime/client');", 'error bundle/modules-provided'],
  [`require(${PRIMITIVES}).IconRefreshOutline16();`, 'error bundle/modules-provided'],
  [entry('conversation.chat.turnTail', 'select() {}'), 'error bundle/slots-exist'],
  [entry('details', ''), 'error bundle/slots-exist'],
  ['const View = ({ block }) => JSON.parse(block.argsRaw);', 'warning api/current-idioms'],
  ['const View = ({ block }) => block.resultView.card;', 'warning api/current-idioms'],
  ['document.querySelector(\'[class*="sidebar"]\');', 'warning api/current-idioms'],
] as const)('works today and not on the newest host: %s', async ([body, verdict]) => {
  expect(await verdicts(applying(body))).toEqual([]);
  expect(await verdicts(applying(body), { host: '0.2.3-alpha.2' })).toEqual([verdict]);
});
