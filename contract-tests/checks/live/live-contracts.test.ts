import { globSync } from 'tinyglobby';
import { describe, expect, test } from 'vitest';
import { kitPath } from '../../../sdk/tooling/kit-paths.ts';
import { testPlugins } from '../test-plugins.ts';
import { allLiveContracts } from './all-live-contracts.ts';

const FIXTURES = kitPath('fixtures/plugins/live');
const LIVE_IDS = allLiveContracts.map(({ id }) => id);
const POISONED = ['error session/continues-without-plugin', 'error model/requests-valid'];

/** Each faulty plugin: what its findings must say, then all of its live findings, as `severity id[:line]`. */
const FAULTY = {
  'host-api/missing-name': [/imports "createUserNote"/, 'error host/starts:1'],
  'host-api/missing-subpath': [/subpath "\.\/notes"/, 'error host/starts'],
  'host-api/missing-package': [/"@deepseek-ai\/dsh-util-values" cannot be found/, 'error host/starts'],
  'host-api/missing-member': [/snapshotEvents is not a function/, 'error turn/completes:3', 'warning headless/runs'],
  'manifest/no-bundle': [/declares no bundle/, 'error install/succeeds'],
  'manifest/hidden-package-json': [/does not list it/, 'error client/listed'],
  'manifest/taken-row-id': [/row id "tools" is taken/, 'error host/starts'],
  'manifest/row-names-another': [/"fixture-some-other-plugin" cannot be found/, 'error host/starts'],
  'manifest/unquoted-scope': [/put quotes around a name/, 'error host/starts'],
  'manifest/empty-patch': [/not a YAML list/, 'error host/starts'],
  'manifest/byte-order-mark': [/not valid JSON/, 'error install/succeeds'],
  'session/custom-event': [/fixture\/note/, 'error session/follows-rules:2', 'error session/loads-without-plugin:2'],
  'session/custom-event-made-known': [
    /fixture\/note/,
    'error session/follows-rules:5',
    'error session/loads-without-plugin:5',
  ],
  'session/message-without-id': [
    /SessionPersistenceCorruptionError/,
    'error session/follows-rules:7',
    'error session/loads-without-plugin:7',
  ],
  'session/repeated-id': [/repeated-id/, 'error session/follows-rules:8'],
  'upgrade/custom-source-kind': [/format 3 or later.*source kind "fixture"/, 'error session/survives-upgrade:8'],
  'upgrade/extra-source-key': [/format 1 or later.*extra key "origin"/, 'error session/survives-upgrade:8'],
  'replacement/overpriced-audit': [
    /history unavailable/,
    'error session/follows-rules:15',
    'error session/loads-without-plugin:15',
  ],
  'replacement/underpriced-audit': [/at 85 tokens; the host's meter says 90/, 'error session/audits-priced:15'],
  'replacement/split-tool-call': [
    /not followed by its result/,
    'error turn/completes',
    'error session/follows-rules:11',
    ...POISONED.map((found) => `${found}:11`),
  ],
  'replacement/empty-carrier': [
    /\(user\) is empty/,
    'error turn/completes',
    'error session/follows-rules:11',
    ...POISONED.map((found) => `${found}:11`),
  ],
  'replacement/marker-outside-step': [
    /no matching step\/start/,
    'error session/follows-rules:16',
    'error session/survives-upgrade:16',
    'error session/meter-replays:16',
  ],
  'replacement/numeric-span': [/audit\/span/, 'error session/survives-upgrade:6'],
  'second-copy/dsh-tools': [
    /a second copy has replaced/,
    'error turn/completes',
    'error session/follows-rules',
    ...POISONED,
  ],
  'tool/invalid-output': [/result of the tool "text_length"/, 'error tool/returns'],
  'tool/silent-mistakes': [
    /\/fixture\/broken does not refuse.*agent\.rename is not.*"read" tool fails.*sendJson is not/s,
    'error row/active:16',
    'warning route/refuses-foreign:22',
    'warning tool/returns',
    'error turn/completes:18',
    'warning host/swallows-no-errors:11',
  ],
  'tarball/chunk-not-packed': [/chunk\.js" is imported but not installed/, 'error host/starts'],
  'tarball/client-not-packed': [/client half is declared but not in the tarball/, 'error host/starts'],
  'tarball/undeclared-import': [/package "cordis" cannot be found/, 'error host/starts'],
  'build-script/dependency': [/blocked the install script of simple-git-hooks/, 'error install/succeeds'],
  'leak/route-outside-effect': [
    /duplicate exact route/,
    'error route/released-on-unload:10',
    'error row/enables-again:10',
  ],
  'leak/disposer-from-plain-apply': [
    /duplicate exact route/,
    'error route/released-on-unload:10',
    'error row/enables-again:10',
  ],
  'leak/timer': [/setInterval of 60000 ms/, 'error resource/released-on-unload:2'],
  'leak/process-listener': [/process\.on\("warning"\)/, 'error resource/released-on-unload:2'],
  'leak/server': [/The server/, 'error resource/released-on-unload:4'],
  'leak/child': [/The child process/, 'error resource/released-on-unload:4'],
  'leak/root-context': [
    /The tool.*The listener/s,
    'error resource/released-on-unload:13',
    'error resource/released-on-unload:14',
    'error row/enables-again:13',
  ],
  'leak/many-ways': [
    /streaming HTTP.*fs\.promises\.watch.*60002.*skills\.register.*WebSocket.*60001/s,
    ...[37, 38, 39, 40, 36, 16].map((line) => `error resource/released-on-unload:${line}`),
  ],
  'leak/hanging-disposer': [/still unloading after 5 s/, 'error unload/ends-in-time'],
  'leak/at-import': [/once, at import/, 'warning resource/released-on-unload:1'],
  'later/drops-prompt': [
    /page at \/ .*never reached the model/s,
    'error client/listed',
    'error turn/completes',
    'error route/shadows-nothing:4',
  ],
  'inject/unknown-service': [/nothing provides \(toolz\)/, 'error host/starts'],
  'inject/required-optional-object': [/reads "required" in the inject object/, 'error host/starts'],
  'inject/undeclared-service': [/uses ctx\.tools without declaring it/, 'error host/starts:2'],
  'inject/web-only-service': [/nothing provides \(webServer\)/, 'warning headless/runs'],
  'inject/nested-throw': [/nested ctx\.inject.*Broken on purpose/s, 'error row/active:3'],
  'later/rejection-after-boot': [/Broken on purpose/, 'error host/no-unhandled-errors:2', 'error host/stays-up:2'],
  'later/rejection-during-turn': [/exited \(1\)/, 'error host/no-unhandled-errors:2', 'error host/stays-up:2'],
  'later/listener-throws': [/listener threw: Error: Broken on purpose/, 'warning host/swallows-no-errors:3'],
  'later/long-way-round': [/fixture\/late/, 'error session/follows-rules:14', 'error session/loads-without-plugin:14'],
  'later/hanging-apply': [/never finishes loading/, 'error host/starts'],
  'later/breaks-user-patch': [/its home no longer works/, 'error host/starts-after-removal'],
  'route/replaces-server-listeners': [/refuses its own client/, 'error host/starts'],
  'route/open': [/foreign Origin or Host/, 'warning route/refuses-foreign:6'],
  'route/shadows-api-method': [/takes \/api\/session\.rename away/, 'error route/shadows-nothing:10'],
  'route/shadows-own-client': [/answers 403 with no script/, 'error client/listed'],
};

const HEALTHY = globSync('*/healthy', { cwd: FIXTURES, onlyDirectories: true }).map((path) => path.slice(0, -1));

async function run(fixture, options = {}) {
  const report = await testPlugins([`${FIXTURES}/${fixture}`], { browser: false, ...options });
  const live = report.results.filter(({ id }) => LIVE_IDS.includes(id));
  const findings = live.flatMap(({ id, findings }) => findings.map((finding) => ({ id, ...finding })));
  return { report, live, findings };
}

describe('a faulty plugin gives exactly its findings', () => {
  test.each(Object.entries(FAULTY))('%s', async (fixture, [text, ...expected]) => {
    const { report, live, findings } = await run(fixture, fixture.endsWith('hanging-apply') ? { timeoutMs: 4000 } : {});

    const found = findings.map(({ severity, id, line }) => `${severity} ${id}${line ? `:${line}` : ''}`);
    expect(found).toEqual(expected);
    expect(
      findings.map(({ message, impact, fix, evidence }) => [message, impact, fix, evidence].join(' ')).join('\n'),
    ).toMatch(text);
    expect(report.ok).toBe(!expected.some((entry) => entry.startsWith('error')));
    expect(live.map(({ id }) => id)).toEqual(LIVE_IDS);
    expect(live.filter(({ outcome, reason }) => outcome === 'skipped' && !reason)).toEqual([]);
  });
});

describe('a healthy twin passes, static checks and warnings included', () => {
  test.each(HEALTHY)('%s', async (fixture) => {
    const { report, live } = await run(fixture, { strict: true });

    expect(report.results.flatMap(({ findings }) => findings)).toEqual([]);
    expect(report).toMatchObject({ ok: true, runs: [{ host: '0.1.0-rc.8', hostLog: undefined }] });
    expect(live.find(({ id }) => id === 'session/continues-without-plugin').outcome).toBe('passed');
    // Its own turns and questions to the model must not take the scripted tool calls.
    const exercised = fixture === 'idioms/healthy' ? ['tool/returns', 'route/refuses-foreign'] : [];
    expect(live.filter(({ id, outcome }) => exercised.includes(id) && outcome !== 'passed')).toEqual([]);
  });
});

test('an own copy of Cordis harms nothing on this host, and is only a static warning', async () => {
  const { report, findings } = await run('second-copy/cordis');

  expect(findings).toEqual([]);
  expect(report.results.find(({ id }) => id === 'dependencies/one-host-copy').findings).toMatchObject([
    { severity: 'warning' },
  ]);
});

test("a session that needs the plugin's own model provider is not held against it", async () => {
  const { live, findings } = await run('idioms/own-provider');

  expect(findings).toEqual([]);
  const reasonOf = (wanted) => live.find(({ id }) => id === wanted).reason;
  expect(reasonOf('session/continues-without-plugin')).toMatch(/own model provider/);
  expect(reasonOf('headless/runs')).toMatch(/chooses the model/);
});

test('a fault that the SDK contains is still reported, at its source line', async () => {
  const { findings } = await run('../sdk/host-showcase');

  const contained = findings.filter(({ id }) => id === 'sdk/contains-no-faults');
  expect(contained.map(({ severity }) => severity)).toContain('error');
  expect(contained.map(({ file }) => file)).toContainEqual(expect.stringMatching(/^src\/.*\.ts$/));
});

test('what the host itself writes for a subagent is not blamed on the plugin', async () => {
  let childLogs;
  const { live } = await run('inject/healthy', {
    async scenario(host) {
      const session = await host.createSession();
      const task = { description: 'Greet', prompt: 'Say hello.', run_in_background: false };
      session.script({ toolCalls: [{ name: 'subagent', arguments: task }] });
      await session.prompt('Delegate.');
      await host.settle();
      const { checkSessions } = await import('../../../sdk/session/index.ts');
      childLogs = (await checkSessions(host.dshHome)).filter(({ findings }) =>
        findings.some(({ refusedBy }) => refusedBy === 'upgrade'),
      );
    },
  });

  expect(childLogs).toHaveLength(1);
  expect(live.find(({ id }) => id === 'session/survives-upgrade')).toMatchObject({ outcome: 'passed', findings: [] });
});

test('a plugin that needs config and a second plugin passes once it is given both', async () => {
  const needs = { with: [`${FIXTURES}/needs/provider`], patch: [{ id: 'consumer', config: { greeting: 'Hello' } }] };

  expect((await run('needs/consumer')).findings).toMatchObject([{ id: 'host/starts' }]);
  // The provider leaks a timer, which is not the consumer's fault.
  expect((await run('needs/consumer', needs)).report.results.flatMap(({ findings }) => findings)).toEqual([]);
});

describe('what --with and --patch bring is not blamed on the plugin', () => {
  const refusal = (message) => ({ blame: 'usage', message: expect.stringMatching(message) });

  test.each([
    [kitPath('package.json'), /package\.json is not a list/],
    [FIXTURES, /cannot be read/],
    [[{ insert: [{ name: 'fixture-inject-healthy' }] }], /inserts a row of fixture-inject-healthy/],
  ])('a patch that cannot work: %s', async (patch, message) => {
    await expect(run('inject/healthy', { patch })).rejects.toMatchObject(refusal(message));
  });

  test('config that the host refuses', async () => {
    const patch = [{ id: 'webserver', config: { port: 'none' } }];
    await expect(run('inject/healthy', { patch })).rejects.toMatchObject(
      refusal(/refuses the config.*invalid config/s),
    );
  });

  test('a companion that stops the host', async () => {
    const running = run('inject/healthy', { with: [`${FIXTURES}/inject/unknown-service`] });
    await expect(running).rejects.toMatchObject(refusal(/With fixture-inject-unknown-service, host\/starts fails/));
  });
});

test('every fixture and every contract is covered above', () => {
  const fixtures = globSync('*/*', { cwd: FIXTURES, onlyDirectories: true }).map((path) => path.slice(0, -1));
  const others = ['second-copy/cordis', 'idioms/own-provider', 'needs/consumer', 'needs/provider'];
  expect(fixtures.toSorted()).toEqual([...Object.keys(FAULTY), ...HEALTHY, ...others].toSorted());

  const failing = Object.values(FAULTY).flatMap(([, ...findings]) => findings.map((entry) => entry.split(/[ :]/)[1]));
  expect(LIVE_IDS.filter((id) => !failing.includes(id))).toEqual(['sdk/contains-no-faults']);
});
