// No newer host can be installed here, so these tests run against a stand-in: see test-support/stand-in-runtime.ts.
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { kitPath } from '../../../sdk/tooling/kit-paths.ts';
import { createScratch } from '../../../sdk/tooling/scratch.ts';
import { runCli } from '../../../sdk/tooling/test-support/run-cli.ts';
import { testPlugins } from '../../checks/test-plugins.ts';
import type { HostRuntime } from '../../hosts/host-runtime.ts';
import { newestRecordedHost } from '../../hosts/known-hosts.ts';
import { resolveHost } from '../../hosts/resolve-host.ts';
import { measureSession } from '../session-meter.ts';
import { promptWithToolCall } from '../standard-turn.ts';
import { startHost, type StartedHost } from '../start-host.ts';
import { STAND_IN_VERSION, writeStandIn } from './test-support/stand-in-runtime.ts';

const scratch = createScratch('stand-in');
const livePlugin = (name: string) => kitPath('fixtures/plugins/live', name);
let real: HostRuntime;
let standIn: string;

beforeAll(async () => {
  real = await resolveHost(newestRecordedHost().version);
  vi.stubEnv('DSH_KIT_CACHE', join(scratch.path, 'cache'));
  standIn = writeStandIn(join(scratch.path, 'sound'), real);
});
afterAll(() => {
  vi.unstubAllEnvs();
  scratch[Symbol.dispose]();
});

describe('on a stand-in for a newer host', () => {
  let host: StartedHost;
  beforeAll(async () => {
    host = await startHost({ host: standIn });
  });
  afterAll(() => host.close());

  test('the token is traded for a cookie, without which the API refuses', async () => {
    expect(host.loginHeaders).toEqual({ cookie: 'dsh-auth-0123=signed' });
    expect((await fetch(`${host.url}/api/session/list`, { method: 'POST' })).status).toBe(401);
    await expect(host.rpc('session/list', { args: { _request: {} } })).resolves.toHaveProperty('items');
    await expect(host.session('absent').history()).rejects.toThrow('session/follow failed (session/not-found)');
  });

  test('turns arrive once each, and history is whole across pages and a restart', async () => {
    const session = await host.createSession();
    const first = await promptWithToolCall(host, session);
    expect(first).toMatchObject({ outcome: 'completed', toolResults: [{ name: 'read', view: undefined }] });
    await host.settle();
    await host.restart();

    expect(await measureSession(host, session)).toBeGreaterThan(0);
    session.script({ text: 'Second.' });
    await session.send('Again.');
    const second = await session.waitForTurn();
    const seqs = (await session.history()).map(({ event }) => event.seq);
    expect(second.text).toBe('Second.');
    expect(seqs).toEqual([...seqs.keys()]);
    expect(seqs).toContain(second.entries.at(-1)?.event.seq);
    await expect(host.session('absent').open()).rejects.toThrow('not found');
  });

  test.for(['allowed-once', 'rejected'] as const)('an approval is answered as %s', async (outcome) => {
    const session = await host.createSession();
    const file_path = join(host.workspace, `${outcome}.txt`);
    const input = { file_path, content: 'x', sandbox_permissions: 'danger-full-access', justification: 'A test.' };
    session.script({ toolCalls: [{ name: 'write', arguments: input }] });
    await session.send('Write it.');
    expect(await session.answerApproval(outcome)).toBe('write');
    await session.waitForTurn();
    expect(existsSync(file_path)).toBe(outcome === 'allowed-once');
  });

  test('a turn is cancelled', async () => {
    const session = await host.createSession();
    const asked = Promise.withResolvers<void>();
    session.script(() => (asked.resolve(), { stall: true }));
    await Promise.all([session.send('Wait.'), asked.promise]);
    await session.cancel();
    expect((await session.waitForTurn()).outcome).toBe('aborted');
  });

  test('a fork does not repeat the turns that it inherited', async () => {
    const parent = await host.createSession();
    await parent.prompt('Before.');
    const fork = host.session(
      (await host.rpc<{ sessionId: string }>('session.fork', { sessionId: parent.id })).sessionId,
    );
    fork.script({ text: 'After.' });
    await fork.send('Go on.');
    expect((await fork.waitForTurn()).text).toBe('After.');
  });

  test("a subagent's turn is heard, and its history is read through its parent", async () => {
    const parent = await host.createSession();
    parent.script({ toolCalls: [{ name: 'subagent', arguments: { description: 'Help', prompt: 'Say it.' } }] });
    await parent.prompt('Delegate.');
    const child = host.session((await host.listSessions()).find(({ isChild }) => isChild)?.sessionId ?? '');
    expect((await child.waitForTurn()).outcome).toBe('completed');
    expect(JSON.stringify(await child.history())).toContain('Say it.');
  });
});

describe('a plugin on that stand-in', () => {
  const tooOld = join(scratch.path, 'too-old');
  beforeAll(() => {
    mkdirSync(tooOld);
    const manifest = {
      name: 'too-old',
      version: '1.0.0',
      peerDependencies: { '@deepseek-ai/dsh-tools': '0.1.0-rc.8' },
      dsh: { bundle: { patch: './patch.yml' } },
    };
    writeFileSync(join(tooOld, 'package.json'), JSON.stringify(manifest));
    writeFileSync(join(tooOld, 'patch.yml'), '[]');
  });

  async function liveFailures(plugin: string, env?: Record<string, string>) {
    const { results, runs } = await testPlugins([plugin], { hosts: [standIn], browser: false, env });
    expect(runs).toMatchObject([{ host: STAND_IN_VERSION, evidence: 'from source' }]);
    const failed = results.filter(({ id, outcome }) => outcome === 'failed' && !/^(manifest|inject)\//.test(id));
    return failed.flatMap(({ id, findings }) => findings.map(({ message }) => `${id}: ${message}`));
  }

  const refusal = `The version gate of DSH ${STAND_IN_VERSION} refuses too-old@1.0.0, which asks for {"@deepseek-ai/dsh-tools":"0.1.0-rc.8"}.`;

  test('is refused by the version gate at install, in those words', async () => {
    expect(await liveFailures(tooOld)).toEqual([`install/succeeds: ${refusal}`]);
  });

  test('is refused by the version gate at boot, in those words', async () => {
    expect(await liveFailures(tooOld, { STAND_IN_ADMITS: '1' })).toEqual([`host/starts: ${refusal}`]);
  });

  test('that waits for a service fails, although the host boots', async () => {
    const plugin = livePlugin('inject/unknown-service');
    expect(await liveFailures(plugin)).toEqual([expect.stringMatching(/^row\/active: The row .* waits for /)]);
    await expect(startHost({ host: standIn, plugins: [plugin] })).rejects.toThrow(/did not start: it waits for /);
  });
});

test.for([
  ['no cookie', 'The login URL answered 303 and set no cookie.'],
  ['other stream', "None of the kit's drivers can talk to this host."],
  ['other page', "The kit cannot find the page's list of client modules."],
] as const)('a driver that fails the control boot (%s) gives exit 2, and blames no plugin', ([fault, reason]) => {
  const host = writeStandIn(join(scratch.path, fault), real, fault);
  const { status, stdout } = runCli(scratch.path, 'test', livePlugin('route/healthy'), '--host', host, '--json');
  expect(status).toBe(2);
  expect(JSON.parse(stdout)).toEqual({
    ok: false,
    error: { blame: 'host', message: expect.stringContaining(reason), fix: expect.stringContaining('driver') },
  });
});
