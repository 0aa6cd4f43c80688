import { describe, expect, test } from 'vitest';
import { applyWaivers } from '../../waivers.ts';
import { check, clientBundle, located, pluginWith, verdicts } from '../test-support/plugin-in-memory.ts';

const bundle = { patch: './cordis.patch.yml' };
const client = { 'client.js': clientBundle('exports.apply = () => {};') };
const exported = (more: object) => ({ exports: { '.': './index.js', './package.json': './package.json', ...more } });

test.for([
  [{}, []],
  [{ name: 'my plugin' }, ['error manifest/readable', 'error patch/rows-load']],
  [{ version: 'one' }, ['warning manifest/readable']],
  [{ dsh: { bundle: './cordis.patch.yml' } }, ['error manifest/declares-bundle']],
  [{ dsh: { bundle: { patch: 7 } } }, ['error manifest/declares-bundle']],
  [{ dsh: { bundle: { patch: './cordis.patch.yaml' } } }, ['error manifest/declares-bundle']],
  [{ dsh: { bundle: { patch: 'cordis.patch.yml' } } }, []],
  [{ exports: undefined }, []],
  [{ exports: undefined, main: 'index' }, []],
  [{ exports: './index.js' }, []],
  [{ exports: { types: './index.d.ts', import: './index.js' } }, []],
  [{ exports: { require: './index.js' } }, ['error patch/rows-load']],
  [{ exports: { '.': 'index.js' } }, ['error patch/rows-load']],
  [{ exports: './lib/index.js' }, ['error patch/rows-load']],
  [{ engines: { node: '^18' } }, ['warning manifest/admits-node']],
  [{ engines: { node: '>=18' } }, []],
  [{ dependencies: { shared: 'workspace:*' } }, ['error dependencies/installable']],
  [{ dependencies: { shared: 'file:../shared' } }, ['error dependencies/installable']],
  [{ peerDependencies: { '@deepseek-ai/dsh-tools': 'workspace:^' }, devDependencies: { shared: 'workspace:*' } }, []],
  [{ optionalDependencies: { '@deepseek-ai/dsh-llm': '*' } }, ['error dependencies/one-host-copy']],
  [{ dependencies: { tools: 'npm:@deepseek-ai/dsh-tools@0.1.0-rc.8' } }, ['error dependencies/one-host-copy']],
  [{ dependencies: { '@deepseek-ai/schemastery': '^3' } }, []],
  [{ scripts: { prepare: 'tsc', build: 'tsc' } }, []],
] as const)('%j gives %j', async ([fields, expected]) => {
  expect(await verdicts(pluginWith({}, fields))).toEqual(expected);
});

test('a list of patch files needs 0.1.7', async () => {
  const plugin = pluginWith({}, { dsh: { bundle: { patch: ['./cordis.patch.yml'] } } });
  expect(await verdicts(plugin)).toEqual(['error manifest/declares-bundle']);
  expect(await verdicts(plugin, { host: '0.1.7-rc.2' })).toEqual([]);
});

test.for([
  { dsh: { bundle } },
  { dsh: { bundle, client: true } },
  { dsh: { bundle, client: {} } },
  { dsh: { bundle, client: { platform: 'browser' } } },
  { dsh: { bundle, client: { platform: 'web', inject: 'slots' } } },
  { dsh: { bundle, client: { platform: 'web', immediately: 'true' } } },
  { dsh: { bundle, client: { platform: 'web', external: ['demo/client'] } } },
  exported({}),
  exported({ './client': { import: './client.js' } }),
])('a client half is lost with %j', async (fields) => {
  expect(await verdicts(pluginWith(client, fields))).toEqual(['error manifest/declares-client']);
});

test('a client half is lost when every row names a subpath', async () => {
  const files = { ...client, 'cordis.patch.yml': '- insert: [{ id: demo, name: demo/host }]' };
  const fields = exported({ './host': './index.js', './client': { types: './client.d.ts', default: './client.js' } });
  expect(await located(pluginWith(files, fields))).toEqual(['error manifest/declares-client cordis.patch.yml:1']);
});

describe('version ranges', () => {
  const peer = (range: string) => ({ peerDependencies: { '@deepseek-ai/dsh-tools': range } });
  test.for([
    [peer('>=0.1.0-rc.8 <0.3.0-0'), '0.2.0-rc.2', undefined],
    [peer('0.2.x'), '0.2.0-rc.2', undefined],
    [peer(''), '0.2.0-rc.2', 'error'],
    [peer('^0.2.0'), '0.1.0-rc.8', 'warning'],
    [peer('^0.0.1'), '0.1.0-rc.8', 'error'],
    [{ ...peer('^0.1.0'), engines: { dsh: '>=0.2.0-0' } }, '0.2.0-rc.2', 'error'],
    [{ ...peer('^0.1.0'), engines: { dsh: '>=0.2.0-0' } }, '0.2.3-alpha.2', undefined],
    [{ engines: { dsh: '^0.1.0' } }, '0.2.0-rc.2', 'warning'],
    [{ engines: { dsh: '^0.1.0' } }, '0.2.3-alpha.2', 'error'],
  ] as const)('%j on %s: %s', async ([fields, host, severity]) => {
    expect(await verdicts(pluginWith({}, fields), { host })).toEqual(
      severity ? [`${severity} manifest/admits-host`] : [],
    );
  });
});

describe('icon and locales', () => {
  const english = { 'locale/en.json': '{"meta":{"title":"Demo"}}' };
  const locales = exported({ './locale/*': './locale/*' });
  test.for([
    [{ 'icon.svg': '<svg/>', ...english }, { icon: './icon.svg', ...locales }, undefined],
    [{}, { icon: './icon.svg' }, 'icon'],
    [{ 'icon.gif': '' }, { icon: 'icon.gif' }, 'icon'],
    [{ 'icon.png': new Uint8Array(256 * 1024 + 1) }, { icon: 'icon.png' }, 'icon'],
    [{}, { icon: 'https://example.com/icon.png' }, 'icon'],
    [english, {}, 'locales'],
    [{ 'locale/zh.json': '{"meta":{"title":"示例"}}' }, locales, 'locales'],
    [{ ...english, 'locale/zh_CN.json': '{}' }, locales, 'locales'],
    [{ ...english, 'locale/zh.json': '\uFEFF{}' }, locales, 'locales'],
    [{ ...english, 'locale/zh.json': '{"meta":{"title":""}}' }, locales, 'locales'],
    [{ 'locale/zh.json': '{"hello":"你好"}' }, {}, undefined],
  ] as const)('case %#', async ([files, fields, id]) => {
    expect(await verdicts(pluginWith(files, fields))).toEqual(id ? [`warning manifest/${id}`] : []);
  });
});

test('a secret is an error that does not repeat it', async () => {
  const key = `sk-${'9f3c1a7e'.repeat(4)}`;
  const plugin = pluginWith({ '.env': 'A=1', 'keys.js': `\nconst key = '${key}';` });
  expect(await located(plugin)).toEqual([
    'error package/no-secrets .env:undefined',
    'error package/no-secrets keys.js:2',
  ]);
  expect(JSON.stringify(await check(plugin))).not.toContain(key);
});

describe('waivers', () => {
  const waiving = (waive: unknown) => pluginWith({ '.env': '' }, { version: 'one', dshKit: { waive } });

  test('skip one check with its reason, and no other', async () => {
    const results = await check(waiving({ 'package/no-secrets': 'It is an empty sample.' }), { strict: true });
    expect(results.filter(({ outcome }) => outcome !== 'passed')).toMatchObject([
      { id: 'manifest/readable', outcome: 'failed' },
      {
        id: 'package/no-secrets',
        outcome: 'skipped',
        reason: expect.stringContaining('It is an empty sample.'),
        findings: [],
      },
    ]);
  });

  test.for([
    { 'package/no-secrets': ' ' },
    { 'package/no-secrets': true },
    { 'package/*': 'All.' },
    ['package/no-secrets'],
  ])('%j waives nothing, and says so', async (waive) => {
    expect(await verdicts(pluginWith({ '.env': '' }, { dshKit: { waive } }))).toEqual([
      'warning manifest/waivers-explained',
      'error package/no-secrets',
    ]);
  });

  test('serve the results of any stage', () => {
    const failed = { id: 'route/guarded', title: '', host: '0.1.0-rc.8', outcome: 'failed' as const, findings: [] };
    expect(applyWaivers([failed], { dshKit: { waive: { 'route/guarded': 'Public.' } } })[0]?.outcome).toBe('skipped');
    expect(applyWaivers([failed], {})).toEqual([failed]);
  });
});
