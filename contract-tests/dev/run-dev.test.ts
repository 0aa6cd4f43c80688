import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { folderWith } from '../../sdk/tooling/test-support/plugin-folder.ts';
import { runCli } from '../../sdk/tooling/test-support/run-cli.ts';
import { launchBrowser, openPage, skipWithoutBrowser } from '../harness/browser/index.ts';
import { postRpc } from '../harness/driver/post-rpc.ts';
import { startScriptedModel } from '../model/start-scripted-model.ts';
import { startDev } from './test-support/dev-process.ts';

const manifest = {
  name: '@acme/greeter',
  version: '1.0.0',
  type: 'module',
  files: ['lib', 'cordis.patch.yml'],
  exports: { '.': './lib/index.js', './client': './lib/client.js', './package.json': './package.json' },
  dsh: { bundle: { patch: './cordis.patch.yml' }, client: { platform: 'web' } },
};
const patch = "- insert:\n    - id: greeter\n      name: '@acme/greeter'\n";

/** `line` is line 5 of the file. */
const hostHalf = (greeting: string, line = '') => `import { defineTool } from 'dsh-plugin-kit/host';
import * as Type from 'typebox';
export const inject = ['tools'];
export const apply = (ctx: any) => {
  ${line}
  ctx.tools.register(defineTool({ name: 'greet', description: 'Greets.', parameters: Type.Object({}), execute: () => '${greeting}' }));
};`;

/** `line` is line 4 of the file. */
const browserHalf = (badge: string, line = '') => `import { addToSlot, defineClient } from 'dsh-plugin-kit/client';
export default defineClient({ name: '@acme/greeter', apply(ctx) {
  addToSlot(ctx, 'conversation.input.right', { id: 'badge' }, () => <b>${badge}</b>);
  ${line}
} });`;

const greeter = (files = {}) =>
  folderWith({
    'package.json': manifest,
    'cordis.patch.yml': patch,
    'src/index.ts': hostHalf('Hello 1'),
    'src/client.tsx': browserHalf('Badge 1'),
    ...files,
  });

const urlIn = (text: string) => /http:\/\/\S+/.exec(text)?.[0] ?? '';
const STARTED = /Save a file to reload/;

describe.skipIf(skipWithoutBrowser())('with a page open', () => {
  test('each save goes live in the same conversation, whatever went wrong with the one before', async () => {
    await using dev = startDev(greeter());
    const welcome = await dev.read(STARTED);
    const url = urlIn(welcome);
    await using browser = await launchBrowser();
    const { page } = await openPage(browser, { url });
    const see = (text: string) => page.getByText(text).first().waitFor();
    const send = async (text: string) => {
      await page.locator('textarea:not([readonly])').fill(text);
      await page.keyboard.press('Enter');
    };
    await send('What can you do?');
    await see('greet {}');
    await send('greet {}');
    await see('Hello 1');

    const logging = hostHalf('Hello 2', "ctx.logger.warn('careful'); console.log('plain \\u0007');");
    const logged = await dev.save({ 'src/index.ts': logging }, /(?=.*Reloaded the host half)(?=.*plain)/s);
    expect(logged).toMatch(/\[host warn\] src.index\.ts:5: careful/);
    expect(logged).toContain('[host] plain \\u0007');
    await send('greet {}');
    await see('Hello 2');

    await page.evaluate(() => Object.assign(window, { wasNotReloaded: true }));
    await dev.save({ 'src/client.tsx': browserHalf('Badge 2') }, /Reloaded the browser half/);
    await see('Badge 2');
    expect(await page.evaluate(() => 'wasNotReloaded' in window)).toBe(true);

    const throwsInPage = browserHalf('Badge 3', "throw new Error('in the page');");
    expect(await dev.save({ 'src/client.tsx': throwsInPage }, /in the page/)).toMatch(/src.client\.tsx:4\b/);
    expect(await dev.save({ 'src/index.ts': 'const = 1' }, /Save to try again/)).toMatch(/src.index\.ts:1:/);

    const throwing = {
      'src/index.ts': hostHalf('x', "throw new Error('in apply');"),
      'src/client.tsx': browserHalf('Badge 4'),
    };
    const thrown = await dev.save(throwing, /in apply.*Save to try again/s);
    expect(thrown).toMatch(/[( ]src.index\.ts:5:\d+/);
    expect(thrown).not.toContain('node_modules');

    await dev.save({ 'src/index.ts': hostHalf('Hello 3') }, /Reloaded the host half/);
    await see('Badge 4');
    await send('greet {}');
    await see('Hello 3');

    const upgrade = { 'package.json': { ...manifest, version: '2.0.0' }, 'src/client.tsx': browserHalf('Badge 5') };
    expect(urlIn(await dev.save(upgrade, /Restarted at \S+\n/))).toBe(url);
    await see('Badge 5');
    await see('Hello 1');
    await see('Hello 3');

    expect(await dev.stop()).toBe(130);
    expect(existsSync(/Workspace: (.*)/.exec(welcome)![1]!)).toBe(false);
    await expect(fetch(url)).rejects.toThrow('fetch failed');
  });
});

test('it outlasts a first build that fails, a leak and a crash, and uses the real model only on request', async () => {
  await using standIn = await startScriptedModel();
  const env = { DEEPSEEK_API_KEY: 'stand-in-key', DEEPSEEK_BASE_URL: standIn.url };
  const showKey = hostHalf('Hi', 'console.log(process.env.DEEPSEEK_API_KEY); setInterval(() => {}, 1000);');
  await using dev = startDev(greeter({ 'src/index.ts': "import './later/word.ts';" }), [], env);
  await dev.read(/Failed: .*Save to try again/s);

  const welcome = await dev.save({ 'src/later/word.ts': '', 'src/index.ts': showKey }, STARTED);
  expect(welcome).toContain('dsh-kit-dummy-key');

  const leak = await dev.save({ 'src/index.ts': hostHalf('Hi') }, /Restarted at/);
  expect(leak).toMatch(/interval .* at src.index\.ts:5/);

  const waiting = hostHalf('Hi').replace("['tools']", "['tools', 'tols']");
  expect(await dev.save({ 'src/index.ts': waiting }, /Save to try again/)).toContain('nothing provides: tols');

  const crash = hostHalf('Hi', "setTimeout(() => Promise.reject(new Error('later')), 200);");
  expect(await dev.save({ 'src/index.ts': crash }, /The host exited \(1\)/)).toMatch(/src.index\.ts:5:\d+/);
  expect(standIn.requests).toEqual([]);
});

test('--real-model sends turns to the endpoint and with the key that the user has set', async () => {
  await using standIn = await startScriptedModel();
  const env = { DEEPSEEK_API_KEY: 'stand-in-key', DEEPSEEK_BASE_URL: standIn.url };
  const showEnv = hostHalf('Hi', 'console.log(process.env.DEEPSEEK_API_KEY, process.env.DSH_TELEMETRY_DISABLED);');
  await using dev = startDev(greeter({ 'src/index.ts': showEnv }), ['--real-model'], env);
  const welcome = await dev.read(STARTED);
  expect(welcome).toContain('[host] stand-in-key 1');

  const origin = urlIn(welcome);
  const { items } = await postRpc<any>(origin, 'session.list', {});
  const prompt = { sessionId: items[0].sessionId, mode: 'queue', content: [{ type: 'text', text: 'For real' }] };
  await postRpc(origin, 'session.prompt', prompt);
  const turns = () => standIn.requests.filter(({ purpose }) => purpose === 'turn');
  await expect.poll(() => turns()[0]?.messages[0]?.text, { timeout: 60_000 }).toBe('For real');
});

test('a plugin with no build is reloaded with every module that it imports or requires', async () => {
  const dir = folderWith({
    'package.json': { ...manifest, exports: { '.': './lib/index.js' }, dsh: { bundle: manifest.dsh.bundle } },
    'cordis.patch.yml': patch,
    'lib/index.js': "import { word } from './word.js'; export const apply = () => console.log(word, process.env.END);",
    'lib/word.js': "export const word = 'word 1';",
  });
  await using dev = startDev(dir, ['--env', 'END=x=y']);
  expect(await dev.read(STARTED)).toContain('word 1 x=y');
  const swapped = await dev.save({ 'lib/word.js': "export const word = 'word 2';" }, /(?=.*word \d)(?=.*Reloaded)/s);
  expect(swapped).toContain('word 2');

  const required = {
    'lib/inner.cjs': "module.exports = 'word 3';",
    'lib/outer.cjs': "module.exports = require('./inner.cjs');",
    'lib/word.js': "export { default as word } from './outer.cjs';",
  };
  expect(await dev.save(required, /Restarted at/)).toMatch(/is CommonJS.*word 3/s);
});

test('what no save could put right ends it at once', async () => {
  const dir = greeter();
  await using busy = await startScriptedModel();
  await using keyless = startDev(dir, ['--real-model'], { DEEPSEEK_API_KEY: '', DEEPSEEK_BASE_URL: busy.url });
  expect(await keyless.read(/Fix: /)).toContain('needs an API key');
  const refusal = (text: string) => ({ status: 2, stderr: expect.stringContaining(text) });
  expect(runCli(dir, 'dev', '--port', new URL(busy.url).port)).toMatchObject(refusal('cannot be used'));
  expect(runCli(dir, 'dev', '--patch', 'none.yml')).toMatchObject(refusal('none.yml does not exist'));
  expect(runCli(join(dir, 'src'), 'dev')).toMatchObject(refusal('package.json'));
});
