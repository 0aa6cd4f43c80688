import { cpSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { kitPath } from '../../../sdk/tooling/kit-paths.ts';
import { folderWith, writeFiles } from '../../../sdk/tooling/test-support/plugin-folder.ts';
import { runCli } from '../../../sdk/tooling/test-support/run-cli.ts';
import { startHost } from '../../testing.ts';
import { allChecks } from '../all-checks.ts';
import { diagnoseUpgrade } from './diagnose-upgrade.ts';
import { userDshHome } from './installed-plugins.ts';

const FIXTURES = kitPath('fixtures/plugins/static');

function snapshot(folder: string) {
  const paths = readdirSync(folder, { recursive: true, encoding: 'utf8' });
  return paths.map((path) => `${path} ${statSync(join(folder, path), { throwIfNoEntry: false })?.mtimeMs}`);
}

test('compat prints a table for each plugin, and exits 1 for a break inside the declared range', () => {
  const { status, stdout } = runCli(FIXTURES, 'compat', 'healthy-host', 'removed-event');
  expect(status).toBe(1);
  expect(stdout).toMatch(/0\.1\.7-rc\.2 +from source +yes +breaks \[1\]/);
  expect(stdout).toContain('[1] error index.js:2 (api/events-emitted)');
  expect(stdout).toContain('"engines": { "dsh": ">=0.1.0-rc.8 <0.1.7-0" }');
});

test('compat --host --json lists that version alone', () => {
  const { status, stdout } = runCli(FIXTURES, 'compat', 'removed-event', '--host', '0.1.0-rc.8', '--json');
  expect(status).toBe(0);
  expect(JSON.parse(stdout)).toMatchObject({ ok: true, plugins: [{ hosts: [{ status: 'passes' }], problems: [] }] });
});

describe('explain', () => {
  test('prints the definition of a check', () => {
    const { status, stdout } = runCli(FIXTURES, 'explain', 'patch/unique-ids');
    expect(status).toBe(0);
    expect(stdout).toContain(allChecks.find(({ id }) => id === 'patch/unique-ids')?.explanation);
  });

  test('answers an unknown id with the nearest', () => {
    const { status, stderr } = runCli(FIXTURES, 'explain', 'patch/uniqe-id');
    expect(status).toBe(2);
    expect(stderr).toContain('Did you mean patch/unique-ids?');
  });

  test('has one definition for each id', () => {
    expect(new Set(allChecks.map(({ id }) => id)).size).toBe(allChecks.length);
  });
});

describe('doctor', () => {
  test('judges a home that the real host made, and changes nothing in it', async () => {
    const writesOwnKind = kitPath('fixtures/plugins/live/upgrade/custom-source-kind');
    await using host = await startHost({ plugins: [join(FIXTURES, 'session-events'), writesOwnKind] });
    const session = await host.createSession();
    for (const prompt of ['one', 'two']) await session.prompt(prompt);
    await host.settle();
    await host.stop();
    const profile = join(host.dshHome, 'profiles', 'web');
    const before = [snapshot(profile), snapshot(join(host.dshHome, 'sessions'))];

    expect(await diagnoseUpgrade({ dshHome: host.dshHome, host: '0.1.1-rc.2' })).toMatchObject({
      ok: true,
      sessions: { checked: 1 },
    });
    const { status, stdout } = runCli(FIXTURES, 'doctor', '--home', host.dshHome, '--host', '0.2.0-rc.2');
    expect(status).toBe(1);
    expect(stdout).toMatch(/session-events 1\.0\.0: breaks\n +error index\.js:2/);
    expect(stdout).toContain('Sessions: 1 checked, 1 would not open');
    expect([snapshot(profile), snapshot(join(host.dshHome, 'sessions'))]).toEqual(before);
  });

  function homeWith(...names: string[]) {
    const dependencies = Object.fromEntries(names.map((name) => [name, '1']));
    const home = folderWith({
      'profiles/desktop/package.json': { dependencies, dsh: { profile: { bundles: names } } },
    });
    for (const name of names.filter((listed) => listed !== 'gone')) {
      cpSync(join(FIXTURES, name), join(home, 'profiles/desktop/node_modules', name), { recursive: true });
    }
    return home;
  }

  test("a plugin that the gate refuses is unsafe, unless it has the user's exemption", async () => {
    const options = { dshHome: homeWith('caret-on-older-line'), host: '0.2.0-rc.2' };
    expect(await diagnoseUpgrade(options)).toMatchObject({
      ok: false,
      profiles: [{ plugins: [{ hosts: [{ status: 'refused' }] }] }],
    });
    writeFiles(options.dshHome, {
      'profiles/desktop/compatibility.json': { 'caret-on-older-line@1.0.0': ['0.2.0-rc.2'] },
    });
    expect(await diagnoseUpgrade(options)).toMatchObject({ ok: true });
  });

  test('a plugin that cannot be read is named, and the rest are still judged', async () => {
    expect(await diagnoseUpgrade({ dshHome: homeWith('gone', 'healthy-client'), host: '0.2.0-rc.2' })).toMatchObject({
      ok: false,
      profiles: [{ unreadable: [{ name: 'gone' }], plugins: [{ name: 'healthy-client', ok: true }] }],
    });
  });

  test('a folder that is no home, or a profile that is not there, is a usage error', async () => {
    const host = '0.2.0-rc.2';
    await expect(diagnoseUpgrade({ dshHome: folderWith(), host })).rejects.toMatchObject({ blame: 'usage' });
    await expect(diagnoseUpgrade({ dshHome: homeWith(), host, profile: 'web' })).rejects.toMatchObject({
      fix: 'Name one of: desktop.',
    });
  });

  test('the home is found as the host finds it', ({ onTestFinished }) => {
    onTestFinished(() => void vi.unstubAllEnvs());
    vi.stubEnv('DSH_HOME', ' ');
    const usual = userDshHome();
    vi.stubEnv('DSH_HOME', '~/.dsh/other');
    expect(userDshHome()).toBe(join(usual, 'other'));
  });
});
