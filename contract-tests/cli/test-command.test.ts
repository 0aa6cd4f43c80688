import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { create, WriteEntry } from 'tar';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { cachePath, kitPath } from '../../sdk/tooling/kit-paths.ts';
import { createScratch } from '../../sdk/tooling/scratch.ts';

const fixture = (name) => kitPath('fixtures/plugins/live', name);

let scratch;
const inScratch = (...segments) => join(scratch.path, ...segments);

beforeEach(() => {
  scratch = createScratch('cli');
  for (const folder of ['临时 files', 'user']) mkdirSync(inScratch(folder));
});
afterEach(() => scratch[Symbol.dispose]());

function dshKit(...args) {
  return execa(process.execPath, [kitPath('bin/dsh-kit.js'), ...args], {
    cwd: scratch.path,
    reject: false,
    env: {
      TMPDIR: inScratch('临时 files'),
      DSH_HOME: inScratch('user'),
      DSH_KIT_CACHE: cachePath(),
      NODE_DISABLE_COMPILE_CACHE: '1',
    },
  });
}

function expectNothingLeft() {
  expect(readdirSync(inScratch('临时 files'))).toEqual([]);
  expect(readdirSync(inScratch('user'))).toEqual([]);
}

function isAlive(pid) {
  try {
    // A zombie that the container's init has not reaped still takes signals.
    return process.kill(pid, 0) && !(existsSync('/proc/self') && / Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8')));
  } catch {
    return false;
  }
}

/** A plugin that starts a detached child, writes down both process ids, and then hangs in the given way. */
function writeHangingPlugin(hang) {
  cpSync(fixture('later/hanging-apply'), inScratch('plugin'), { recursive: true });
  const source = `
    import { spawn } from 'node:child_process';
    import { renameSync, writeFileSync } from 'node:fs';
    export async function apply() {
      const child = spawn(process.execPath, ['-e', 'setTimeout(() => {}, 300000)'], { detached: true, stdio: 'ignore' });
      writeFileSync(process.env.PIDS + '.new', JSON.stringify([process.pid, child.pid]));
      renameSync(process.env.PIDS + '.new', process.env.PIDS);
      ${hang}
    }`;
  writeFileSync(inScratch('plugin/index.js'), source);
  return ['plugin', '--no-browser', '--env', `PIDS=${inScratch('pids')}`];
}

async function expectProcessesGone() {
  const pids = JSON.parse(readFileSync(inScratch('pids'), 'utf8'));
  await expect.poll(() => pids.filter(isAlive), { timeout: 10_000 }).toEqual([]);
}

test('a healthy plugin exits 0 with one JSON document, from a path with spaces and Chinese', async () => {
  cpSync(fixture('second-copy/healthy'), inScratch('我的 plugin'), { recursive: true });

  const { exitCode, stdout } = await dshKit('test', '我的 plugin', '--no-browser', '--json');

  const report = JSON.parse(stdout);
  expect([exitCode, report.ok]).toEqual([0, true]);
  expect(report.results).toContainEqual(
    expect.objectContaining({ id: 'tool/returns', host: '0.1.0-rc.8', outcome: 'passed', findings: [] }),
  );
  expectNothingLeft();
});

test('a faulty plugin exits 1, naming the line, the fix and the kept log', async () => {
  const { exitCode, stdout } = await dshKit('test', fixture('leak/route-outside-effect'), '--no-browser');

  expect(exitCode).toBe(1);
  expect(stdout).toMatch(/route\/released-on-unload.*index\.js:10.*Users would see: .*Fix: /s);
  expect(readFileSync(/Host log: (.+)/.exec(stdout)[1], 'utf8')).toContain('duplicate exact route');
  expectNothingLeft();
});

test('warnings fail only with --strict, and several plugins share one report', async () => {
  const plugins = [fixture('route/open'), fixture('inject/healthy')];

  const { exitCode, stdout } = await dshKit('test', ...plugins, '--no-browser', '--strict', '--json');

  const failed = JSON.parse(stdout).results.filter(({ outcome }) => outcome === 'failed');
  expect(exitCode).toBe(1);
  expect(failed).toMatchObject([{ plugin: 'fixture-route-open', findings: [{ severity: 'warning' }] }]);
});

const BAD_INPUT = {
  'a missing path': [() => {}, /does not exist/],
  'a file that is no tarball': [(path) => writeFileSync(path, 'Hello.'), /not a .*tarball/],
  'a tarball with ".." entries': [
    (path) =>
      create({ file: path, gzip: true, preservePaths: true }, [
        new WriteEntry({ path: 'package/../../x', preservePaths: true }, 'x'),
      ]),
    /\.\./,
  ],
  'a tarball past the size limit': [
    (path) => {
      writeFileSync(path, '');
      truncateSync(path, 300 * 2 ** 20);
    },
    /256/,
  ],
};

test.each(Object.entries(BAD_INPUT))('%s exits 2 with the cause and the fix', async (_name, [write, cause]) => {
  await write(inScratch('plugin.tgz'));

  const { exitCode, stdout, stderr } = await dshKit('test', './plugin.tgz', '--json');

  expect(exitCode).toBe(2);
  expect(stderr).toMatch(cause);
  expect(JSON.parse(stdout)).toMatchObject({ ok: false, error: { blame: 'usage', fix: expect.any(String) } });
  expectNothingLeft();
});

test.each(['check', 'test'])('%s exits 2, not 1, when a --with plugin cannot be read', async (command) => {
  mkdirSync(inScratch('other'));
  writeFileSync(inScratch('other/package.json'), '{');

  const { exitCode, stderr } = await dshKit(command, fixture('inject/healthy'), '--with', './other');

  expect(exitCode).toBe(2);
  expect(stderr).toContain('--with ./other:');
});

test('a plugin that blocks the event loop exits 1 at the time limit', async () => {
  const { exitCode, stdout } = await dshKit('test', ...writeHangingPlugin('for (;;);'), '--timeout', '8');

  expect(exitCode).toBe(1);
  expect(stdout).toContain('never finishes loading');
  await expectProcessesGone();
  expectNothingLeft();
});

test('Ctrl-C exits 130 with no report, and leaves no process or folder', async () => {
  const running = dshKit('test', ...writeHangingPlugin('await new Promise(() => {});'));
  await expect.poll(() => existsSync(inScratch('pids')), { timeout: 60_000 }).toBe(true);

  running.kill('SIGINT');

  expect(await running).toMatchObject({ exitCode: 130, stdout: '', stderr: expect.stringContaining('interrupted') });
  await expectProcessesGone();
  expectNothingLeft();
});

test('a host ends by itself, with its children, when the kit is killed', async () => {
  const running = dshKit('test', ...writeHangingPlugin('await new Promise(() => setInterval(() => {}, 1000));'));
  await expect.poll(() => existsSync(inScratch('pids')), { timeout: 60_000 }).toBe(true);

  running.kill('SIGKILL');

  expect((await running).signal).toBe('SIGKILL');
  await expectProcessesGone();
});
