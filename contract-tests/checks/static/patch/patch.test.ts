import { expect, test } from 'vitest';
import { check, located, PATCH, pluginWith, verdicts } from '../test-support/plugin-in-memory.ts';
import { insertedRows } from './inserted-rows.ts';

const patched = (text: string | Uint8Array, fields = {}) => pluginWith({ 'cordis.patch.yml': text }, fields);
const row = (name: string, id = 'other') => `${PATCH}    - id: ${id}\n      name: '${name}'\n`;

test.for([
  `\uFEFF${PATCH}`,
  PATCH.replaceAll('\n', '\r\n'),
  `---\n# 中文\n\n${PATCH}\n\n`,
  '[{"insert": [{"id": "demo", "name": "demo"}]}]',
  '- insert: [\n{ id: demo, name: demo }\n]',
  '- insert:\n  - name: demo',
  `${PATCH}      config:\n        key: !!js process.exit(1)\n      disabled: !!js "!process.env.ON"`,
  '- insert:\n  - id: mine\n    name: cordis:group\n    group: true\n    config:\n      - { id: demo, name: demo }',
  row('@deepseek-ai/dsh-time-context'),
  `${PATCH}- id: demo\n  config: {}\n- id: llm-retry\n  disabled: true`,
])('the host takes %j', async (text) => {
  expect(await verdicts(patched(text))).toEqual([]);
});

test.for([
  ['', 'error patch/well-formed', 1],
  ['insert:\n  - { id: demo, name: demo }', 'error patch/well-formed', 1],
  ['- demo', 'error patch/well-formed', 1],
  ['\n- insert:\n    id: demo\n    name: demo', 'error patch/well-formed', 2],
  ['- insert:\n    - demo', 'error patch/well-formed', 1],
  ['- insert:\n    - id: demo\n      name: !!js demo', 'error patch/well-formed', 3],
  ['- insert:\n\t- id: demo', 'error patch/well-formed', 2],
  [`${PATCH}      name: demo`, 'error patch/well-formed', 4],
  [`${PATCH}      config: !js 1`, 'error patch/well-formed', 4],
  [`${PATCH}---\n[]`, 'error patch/well-formed', 1],
  ['[]', 'error patch/rows-load', 1],
  [row('./index.js'), 'error patch/rows-load', 5],
  [row('demo/extra'), 'error patch/rows-load', 5],
  [row('@deepseek-ai/dsh-no-such-thing'), 'error patch/rows-load', 5],
  ["- insert: [{ id: demo, name: '@deepseek-ai/dsh-time-context' }]", 'error patch/rows-load', 1],
  [row('demo', 'demo'), 'error patch/unique-ids', 4],
  [row('demo', 'headless-runner'), 'warning patch/unique-ids', 4],
  [`${PATCH}- id: toolz\n  disabled: true`, 'warning patch/edits-apply', 4],
  [`${PATCH}- disabled: true`, 'warning patch/edits-apply', 4],
  [`${PATCH}- id: tools\n  name: demo`, 'warning patch/edits-apply', 5],
  [`${PATCH}- id: webserver\n  config: { port: 1 }`, 'warning patch/edits-apply', 5],
  [`${PATCH}      inject: [database]`, 'error inject/services-exist', 4],
] as const)('%j gives %s', async ([text, verdict, line]) => {
  expect(await located(patched(text))).toEqual([`${verdict} cordis.patch.yml:${line}`]);
});

test('a UTF-16 file is refused by its cause', async () => {
  const results = await check(patched(Buffer.from(`\uFEFF${PATCH}`, 'utf16le')));
  expect(results.flatMap(({ findings }) => findings)).toMatchObject([{ message: 'cordis.patch.yml is not UTF-8.' }]);
});

test('a row may name a dependency', async () => {
  expect(await verdicts(patched(row('dsh-other'), { dependencies: { 'dsh-other': '1' } }))).toEqual([]);
});

test('a setting is an error from the release that refuses it', async () => {
  const plugin = patched(`${PATCH}- id: tools\n  config: { mode: both }`);
  expect(await verdicts(plugin, { host: '0.2.0-rc.2' })).toEqual([]);
  expect(await verdicts(plugin, { host: '0.2.1-alpha.4' })).toEqual(['error patch/edits-apply']);
});

test('each of several rows is checked with its own module and inject', async () => {
  const reads = 'export const apply = (ctx) => { ctx.tools.get("x"); };';
  const patch = `${PATCH}      inject: [tools]\n    - { id: second, name: demo/second }`;
  const files = { 'cordis.patch.yml': patch, 'index.js': reads, 'second.js': reads };
  const plugin = pluginWith(files, { exports: { '.': './index.js', './*': './*.js' } });
  expect(await located(plugin)).toEqual(['error inject/declared-before-use second.js:1']);
  expect(insertedRows(plugin)).toEqual([
    { id: 'demo', name: 'demo', disabled: false, own: true },
    { id: 'second', name: 'demo/second', disabled: false, own: true },
  ]);
});

test('a group that holds itself is refused, and does not hang', async () => {
  const text = '- insert:\n  - &group { name: "cordis:group", group: true, config: [*group, *group] }';
  expect(await verdicts(patched(text))).toContain('error patch/well-formed');
});
