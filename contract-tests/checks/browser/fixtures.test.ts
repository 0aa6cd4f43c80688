import { readdirSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { kitPath } from '../../../sdk/tooling/kit-paths.ts';
import { skipWithoutBrowser } from '../../harness/browser/skip-without-browser.ts';
import { allBrowserContracts, allChecklistItems } from './all-browser-contracts.ts';
import { located, startFixtureHost } from './test-support/fixture-host.ts';

const leak = (line: number, severity = 'error') => `${severity} client/released-on-unload client.js:${line}`;

/** Each fixture, all its findings, and words from the last of them. */
const faulty: [string, string[], string][] = [
  ['static/wrong-loader-id', ['error bundle/registers-itself client.js:2', 'error page/starts'], 'package name'],
  ['static/es-module-client', ['error bundle/registers-itself client.js:1', 'error page/starts'], 'classic script'],
  ['static/unknown-client-module', ['error bundle/modules-provided client.js:4', 'error page/starts'], 'preact'],
  [
    'static/keyed-slot-without-key',
    ['error bundle/slots-exist client.js:10', 'error page/starts client.js:10'],
    'requires options.key',
  ],
  ['static/absent-client-service', ['error bundle/services-exist client.js:7', 'error page/starts'], 'service: tools'],
  [
    'static/misspelt-slot',
    ['error bundle/slots-exist client.js:9', 'error client/slots-exist client.js:10'],
    'Did you mean',
  ],
  [
    'static/bundled-react',
    ['error bundle/shared-react client.js:5', 'error page/no-errors client.js:6'],
    'A component threw',
  ],
  ['browser/apply-throws', ['error page/starts client.js:7'], 'no theme is set'],
  [
    'browser/component-throws',
    ['error page/no-errors client.js:6', 'error page/no-errors client.js:4', 'error page/no-errors client.js:5'],
    'Settings > Theme',
  ],
  ['browser/computed-slot', ['error client/slots-exist client.js:8'], 'conversation.input.right'],
  ['browser/late-errors', ['error page/no-errors client.js:7', 'warning page/no-errors client.js:9'], 'was logged'],
  [
    'browser/client-leaks',
    [leak(19), leak(5, 'warning'), ...[9, 12, 13, 14, 15, 16, 10, 17].map((line) => leak(line))],
    'ctx.root',
  ],
  ['browser/blanks-page', ['error page/starts'], 'missing #root'],
  ['browser/drops-page', ['error page/starts'], 'ERR_'],
  ['browser/blank-tool-view', ['error checklist/diff-card'], 'Ada'],
  ['browser/hides-rows', allChecklistItems.map(({ id }) => `error ${id}`), '(hidden)'],
  ['sdk/client-failed-start', ['error client/starts src/client.ts:7'], 'apply gave up'],
  ['sdk/client-neighbour', ['error page/no-errors src/client.tsx:42'], 'this page always fails'],
];
const healthy = ['static/healthy-client', 'browser/healthy-restyle', 'sdk/client-showcase'];
const others = ['browser/healthy-policy', 'browser/healthy-confirm', 'browser/freezes-page'];
const folders = [...faulty.map(([folder]) => folder), ...healthy, ...others];

test('every browser fixture is accounted for', () => {
  const present = readdirSync(kitPath('fixtures/plugins/browser')).map((name) => `browser/${name}`);
  expect(present.filter((folder) => !folders.includes(folder))).toEqual(['browser/tool-view-throws']);
});

describe.skipIf(skipWithoutBrowser())('in the real page', () => {
  let host: Awaited<ReturnType<typeof startFixtureHost>>;
  beforeAll(async () => void (host = await startFixtureHost(folders)));
  afterAll(() => host.close());

  test.for(faulty)('%s gives exactly its findings', async ([folder, findings, words]) => {
    const results = await host.judge(folder);
    expect(located(results)).toEqual(findings);
    expect(JSON.stringify(results.flatMap((result) => result.findings).at(-1))).toContain(words);
  });

  test.for(healthy)('%s passes every browser contract', async (folder) => {
    const results = await host.judge(folder);
    expect(located(results)).toEqual([]);
    const passed = results.filter(({ outcome }) => outcome === 'passed').map(({ id }) => id);
    expect(passed).toEqual(expect.arrayContaining(allBrowserContracts.map(({ id }) => id)));
  });

  test("a forbidden tool skips its items, and a companion's faults are its own", async () => {
    const results = await host.judge('browser/healthy-policy', { companions: ['browser/component-throws'] });
    expect(located(results)).toEqual([]);
    const refused = results.filter(({ reason }) => reason?.includes('The shell is off.'));
    expect(refused.map(({ id }) => id)).toEqual(['checklist/terminal-card', 'checklist/trace-views']);
    expect(results).toContainEqual(expect.objectContaining({ id: 'checklist/diff-card', outcome: 'passed' }));
  });

  test('a call that waits for a person skips the checklist, and the page is still judged', async () => {
    const results = await host.judge('browser/healthy-confirm', { timeoutMs: 15_000 });
    expect(located(results)).toEqual([]);
    expect(results.filter(({ reason }) => reason?.includes('ended as "aborted"'))).toHaveLength(12);
    expect(results).toContainEqual(expect.objectContaining({ id: 'page/no-errors', outcome: 'passed' }));
  });

  test('a page that hangs is a finding, and the run goes on', async () => {
    const results = await host.judge('browser/freezes-page', { timeoutMs: 15_000 });
    expect(located(results)).toEqual(['error page/no-errors']);
    expect(results.flatMap(({ findings }) => findings)[0]?.message).toContain('still showing Settings > Spin');
  });
});
