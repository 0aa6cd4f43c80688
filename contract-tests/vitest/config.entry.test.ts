// What only a whole run of vitest shows: its workers, its failures, and the files that it writes.
import { cpSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { kitPath } from '../../sdk/tooling/kit-paths.ts';
import { folderWith, writeFiles } from '../../sdk/tooling/test-support/plugin-folder.ts';
import { skipWithoutBrowser } from '../harness/browser/index.ts';
import { linkDependencies, runVitest } from './test-support/run-vitest.ts';
import { TOOLBOX } from './test-support/toolbox.ts';

const HEAD = `import { appendFileSync } from 'node:fs';
import { http, HttpResponse } from 'msw/http';
import { expect, test, testContracts, testWith } from 'dsh-plugin-kit/vitest';
const call = (session, name, input) => (session.script({ toolCalls: [{ name, arguments: input }] }), session.prompt('Go'));\n`;

function project(tests: Record<string, string>, { configured = true } = {}) {
  const dir = folderWith(
    Object.fromEntries(Object.entries(tests).map(([name, body]) => [`test/${name}.test.ts`, HEAD + body])),
  );
  cpSync(TOOLBOX, dir, { recursive: true });
  if (configured) cpSync(kitPath('templates/common/_vitest.config.ts'), join(dir, 'vitest.config.ts'));
  linkDependencies(dir);
  return dir;
}

test('a worker boots one host for all its files, and ends it', async () => {
  const note = (name: string) =>
    `test('${name}', ({ host }) => appendFileSync('hosts.txt', host.dshHome + ' ' + host.url + '\\n'));`;
  const dir = project({ a: note('a'), b: note('b'), c: note('c') });
  expect((await runVitest(dir)).results).toEqual({ a: 'passed', b: 'passed', c: 'passed' });
  const [first = '', ...others] = readFileSync(join(dir, 'hosts.txt'), 'utf8').trim().split('\n');
  expect(others).toEqual([first, first]);
  expect(existsSync(first.slice(0, first.lastIndexOf(' ')))).toBe(false);
  await expect(fetch(first.slice(first.lastIndexOf(' ') + 1))).rejects.toThrow('fetch failed');
});

test('with no config, a test fails for what it left over, and the next one is none the worse', async () => {
  const dir = project(
    {
      all: `const offline = testWith({ handlers: [http.get('https://throws.invalid/', () => { throw new Error('oops'); })] });
      offline('impatient', { timeout: 1 }, ({ host }) => {});
      offline('unused', ({ session }) => session.script({ text: 'Never said' }));
      offline('unanswered', ({ session }) => call(session, 'call', { url: 'https://nobody.invalid/x' }));
      offline('throwing handler', ({ session }) => call(session, 'call', { url: 'https://throws.invalid/' }));
      offline('output', async ({ host }) => { await host.evaluate((ctx) => ctx.logger.warn('the cause')); expect(1).toBe(2); });
      offline('page', ({ page }) => page.evaluate(() => console.error('broken in the page')));
      offline('crash', ({ host }) => host.stop({ kill: true }));
      offline('after', async ({ session }) => expect(await call(session, 'call', {})).toShowCard('call', { output: 'idle' }));`,
    },
    { configured: false },
  );
  const { results, output } = await runVitest(dir);
  expect(results).toEqual({
    impatient: expect.stringMatching(/timed out|STACK_TRACE_ERROR/),
    unused: expect.stringContaining('{"text":"Never said"}'),
    unanswered: expect.stringContaining('No handler answers GET https://nobody.invalid/x'),
    'throwing handler': expect.stringContaining('threw: oops'),
    output: expect.stringContaining('expected 1 to be 2'),
    page: expect.stringContaining(skipWithoutBrowser() ? 'skipped' : 'broken in the page'),
    crash: 'passed',
    after: 'passed',
  });
  expect(output).toMatch(/\| \[warn\] .*the cause/);
});

test('a worker that is interrupted leaves no home behind', async () => {
  const dir = project({
    all: `test('interrupted', ({ host }) => {
      appendFileSync('home.txt', host.dshHome);
      process.kill(process.pid, 'SIGINT');
      return new Promise(() => {});
    });`,
  });
  expect((await runVitest(dir)).exitCode).toBe(1);
  expect(existsSync(readFileSync(join(dir, 'home.txt'), 'utf8'))).toBe(false);
});

test('DSH_TEST_RUNTIME_ROOT chooses the host', async () => {
  const dir = project({ all: `test('fixture', ({ host }) => {}); testContracts();` });
  const { results } = await runVitest(dir, [], { DSH_TEST_RUNTIME_ROOT: join(dir, 'no-runtime') });
  expect(Object.values(results)).toEqual([
    expect.stringContaining('no-runtime'),
    expect.stringContaining('no-runtime'),
  ]);
});

test('a scenario shows the contracts a leak that only it provokes, with outside calls answered', async () => {
  const dir = project({
    all: `testContracts({ browser: false, handlers: [http.get('https://api.invalid/', () => HttpResponse.text('yes'))],
      async scenario(host) {
        const session = await host.createSession();
        const turn = await call(session, 'call', { url: 'https://api.invalid/' });
        await call(session, 'leak', { really: turn.toolResults[0].text === '200 yes' });
      } });`,
  });
  const { results } = await runVitest(dir);
  expect(results['keeps the contracts of the host']).toMatch(
    /FAIL {2}resource\/released-on-unload.*src\/index\.ts:\d+.* 1 failed/s,
  );
});

test('a lock is stored by a passing run outside CI, and changed only on request', async () => {
  const dir = project({
    all: `test('lock', () => expect(JSON.parse(process.env.VALUE)).toMatchWireLock('答 1'));
    test('failing', () => { expect({}).toMatchWireLock('failing'); throw new Error('no'); });`,
  });
  const path = join(dir, 'test/__locks__/答 1.json');
  const run = async (value: object, args: string[] = [], env = {}) =>
    (await runVitest(dir, args, { VALUE: JSON.stringify(value), ...env })).results.lock;

  expect(await run({ count: 1 }, ['--update'], { CI: 'true' })).toContain('There is no lock');
  expect(existsSync(path)).toBe(false);
  expect(await run({ count: 1 })).toBe('passed');
  expect(existsSync(join(dir, 'test/__locks__/failing.json'))).toBe(false);
  const stored = readFileSync(path, 'utf8');
  expect(JSON.parse(stored).lockFormat).toBe(1);

  writeFiles(dir, { 'test/__locks__/答 1.json': `\uFEFF${stored.replaceAll('\n', '\r\n')}` });
  expect(await run({ count: 2 }, [], { CI: 'true' })).toBe('passed');
  expect(await run({ count: '2' })).toMatch(/- count .*string.* It breaks a reader/);
  expect(await run({ count: '2' }, ['--update'])).toBe('passed');
  expect(readFileSync(path, 'utf8')).toBe(stored.replace('number', 'string'));

  writeFiles(dir, { 'test/__locks__/答 1.json': { lockFormat: 2 } });
  expect(await run({}, ['--update'])).toContain('Update dsh-plugin-kit');
});
