import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { kitPath } from '../../sdk/tooling/kit-paths.ts';
import { HostFailure, startHost } from '../testing.ts';

const fixture = (name) => kitPath('fixtures/plugins/live', name);

describe('a host with plugins', () => {
  let host;
  beforeAll(async () => {
    vi.stubEnv('DEEPSEEK_API_KEY', 'the-real-key');
    vi.stubEnv('SOME_TOKEN', 'a-secret');
    host = await startHost({
      plugins: ['route/healthy', 'inject/healthy', 'inject/nested-throw', 'later/healthy'].map(fixture),
      env: { GIVEN: 'yes' },
    });
    vi.unstubAllEnvs();
  });
  afterAll(() => host?.close());

  test('gets a scratch home, a dummy key, loopback URLs and nothing else of the environment', async () => {
    const env = await host.evaluate(() => ({ ...process.env }));

    expect(env).toMatchObject({ GIVEN: 'yes', DSH_HOME: host.dshHome, DSH_TELEMETRY_DISABLED: '1' });
    expect(env.HOME).not.toBe(process.env.HOME);
    expect(env.DEEPSEEK_BASE_URL).toMatch(/^http:\/\/127\.0\.0\.1:/);
    expect(env.DEEPSEEK_SEARCH_BASE_URL).toBe(env.DEEPSEEK_BASE_URL);
    expect(JSON.stringify(env)).not.toMatch(/the-real-key|a-secret|DSH_KIT_PROBE/);
    expect(await host.evaluate(() => [process.execArgv, typeof process.send])).toEqual([[], 'undefined']);
  });

  test('runs a turn, and serves its history with views', async () => {
    writeFileSync(join(host.workspace, 'a.txt'), 'one\n');
    const session = await host.createSession();
    const edit = { file_path: 'a.txt', old_string: 'one', new_string: 'two' };
    session.script(
      { toolCalls: [{ name: 'read', arguments: { file_path: 'a.txt' } }] },
      { toolCalls: [{ name: 'edit', arguments: edit }] },
      { text: 'Edited.' },
    );

    const turn = await session.prompt('Edit it.');

    expect(turn).toMatchObject({ outcome: 'completed', text: 'Edited.' });
    expect(turn.toolResults).toMatchObject([
      { name: 'read' },
      { name: 'edit', isError: false, view: { card: 'diff' } },
    ]);
    expect(readFileSync(join(host.workspace, 'a.txt'), 'utf8')).toBe('two\n');
    expect(session.requests).toHaveLength(3);
    expect((await session.history()).filter(({ view }) => view?.for === 'result')).toHaveLength(2);
  });

  test.each([
    ['allowed-once', false],
    ['rejected', true],
  ])('answers an approval with %s', async (outcome, isError) => {
    const session = await host.createSession();
    const escalation = { sandbox_permissions: 'danger-full-access', justification: 'A test.' };
    session.script({
      toolCalls: [{ name: 'bash', arguments: { command: 'echo hi', description: 'Greet', ...escalation } }],
    });

    await session.send('Run it.');

    expect(await session.answerApproval(outcome)).toBe('bash');
    expect((await session.waitForTurn()).toolResults).toMatchObject([{ isError }]);
  });

  test('reports a provider error, and a cancelled turn', async () => {
    const session = await host.createSession();
    session.script({ fail: { status: 401, message: 'Bad key.' } }, { text: 'Thinking', stall: true });

    expect(await session.prompt('One.')).toMatchObject({ outcome: 'error', error: { code: 'AUTH' } });
    await session.send('Two.');
    await expect.poll(async () => JSON.stringify(await session.history()), { timeout: 30_000 }).toContain('Thi');
    await session.cancel();
    expect((await session.waitForTurn()).outcome).toBe('aborted');
  });

  test('shows what the host swallows: its log, pending fibers and nested errors', async () => {
    await host.settle();

    expect(host.logs).toContainEqual(expect.objectContaining({ level: 'warn', byPlugin: true }));
    const [healthy] = await host.rows('fixture-inject-healthy');
    expect(healthy.nested).toContainEqual(
      expect.objectContaining({ state: 'pending', missing: ['serviceOfAnotherPlugin'] }),
    );
    const [throwing] = await host.rows('fixture-inject-nested-throw');
    expect(throwing).toMatchObject({
      state: 'active',
      nested: [{ error: expect.stringContaining('Broken on purpose') }],
    });
  });

  test('disables and enables a plugin', async () => {
    const status = async () => (await host.fetch('/api/plugins/fixture')).status;

    await host.disable('fixture-route-healthy');
    expect(await status()).toBe(404);
    await host.enable('fixture-route-healthy');
    expect(await status()).toBe(200);
  });

  test('keeps sessions over a kill, and removes a plugin with the real command', async () => {
    const session = await host.createSession();
    await session.prompt('Before.');
    await host.settle();

    await host.restart({ kill: true, remove: ['fixture-route-healthy'] });

    await session.prompt('After.');
    expect(session.requests.at(-1).messages[0].text).toBe('Before.');
    expect((await host.fetch('/api/plugins/fixture')).status).toBe(404);
  });

  test('fails a wait at once when the host exits, and then leaves nothing', async () => {
    const exit = host.evaluate(() => {
      process.stderr.write('Last words.\n');
      process.exit(3);
    });

    await expect(exit).rejects.toThrow(HostFailure);
    await expect(exit).rejects.toThrow(/exited \(3\).*Last words/s);
    await host.close();
    expect(existsSync(host.dshHome)).toBe(false);
  });
});
