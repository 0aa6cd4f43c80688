// The newer variant of each seam, against a stand-in. No newer host has run these.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Browser, Page } from 'playwright-core';
import { build } from 'tsup';
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, it } from 'vitest';
import { launchBrowser, skipWithoutBrowser } from '../../contract-tests/harness/browser/index.ts';
import { HANDSHAKE_OPERATION } from '../contracts/operations/wire.ts';
import { resolvePlugin } from '../tooling/resolve-plugin.ts';
import { createScratch } from '../tooling/scratch.ts';
import { buttonNames, clickAndRead, fixture, VIEWS } from './test-support/fixtures.ts';

declare const standIn: { mount(tools: object[]): void; append(sessionId: string, event: object): void };

const RESEND = join(import.meta.dirname, '../../plugins/resend');

const call = { name: 'show_card', argsRaw: '{"view":"…"}' };
const settled = (result: object) => ({
  toolName: 'show_card',
  phase: 'result',
  block: { kind: 'tool-result', call, content: [{ type: 'text', text: 'shown' }], isError: false, ...result },
});
const TOOLS = [
  ...Object.values(VIEWS).map((view) => settled({ meta: { ...view, viewFormat: 1 } })),
  settled({ meta: { card: 'diff', diffs: 'malformed' }, call: null }),
  settled({ isError: true, content: [{ type: 'text', text: 'It broke\nat line 2' }] }),
  { toolName: 'show_card', phase: 'preparing', block: { name: 'show_card' } },
];

describe.skipIf(skipWithoutBrowser())('on a stand-in for newer hosts', () => {
  const scripts: string[] = [];
  let browser: Browser;
  let page: Page;
  let errors: string[];
  const chat = (name: string) => page.getByRole('region', { name });

  beforeAll(async () => {
    using scratch = createScratch('stand-in');
    const entry = { page: join(import.meta.dirname, 'test-support/stand-in/page.tsx') };
    const env = { NODE_ENV: 'production' };
    await build({ config: false, entry, outDir: scratch.path, format: 'iife', platform: 'browser', env, silent: true });
    scripts.push(readFileSync(join(scratch.path, 'page.global.js'), 'utf8'));
    for (const folder of [fixture('client-showcase'), fixture('client-neighbour'), RESEND]) {
      const { files } = await resolvePlugin(folder, scratch.path);
      scripts.push(new TextDecoder().decode(files.get('lib/client.js')));
    }
    browser = await launchBrowser();
    page = await browser.newPage();
    // Every request is answered here: none leaves the browser.
    await page.route('**', (route) => route.fulfill({ contentType: 'text/html', body: '' }));
    page.on('pageerror', (error) => errors.push(error.message));
    page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
  });
  async function mount(...contents: string[]) {
    errors = [];
    await page.goto('http://stand-in.test/');
    for (const content of contents) await page.addScriptTag({ content });
    await page.evaluate((tools) => standIn.mount(tools), TOOLS);
    await chat('side').waitFor();
  }
  beforeEach(() => mount(...scripts.slice(0, 3)));
  afterEach(() => expect(errors).toEqual([]));
  afterAll(() => browser?.close());

  it("puts both plugins' actions in the native rows, with icons under their new names", async () => {
    const row = ['Copy', 'Edit', 'Hide round', 'Star'];
    expect(await buttonNames(chat('side').getByRole('toolbar'))).toEqual([...row, ...row]);
    expect(await chat('side').locator('[data-icon=EditOutline], [data-icon=Sparkle]').count()).toBe(4);
  });

  it("gives a side panel's actions its own session", async () => {
    const edit = chat('side').getByRole('button', { name: 'Edit' });
    const common = { sessionId: 'side', turn: 1 };
    expect(await clickAndRead(edit.last())).toEqual({
      ...common,
      role: 'assistant',
      messageId: 'reply-1',
      seq: 9,
      text: 'Answer in side',
    });
    expect(await clickAndRead(edit.first())).toEqual({
      ...common,
      role: 'user',
      messageId: 'prompt-1',
      seq: 3,
      text: 'Question in side',
    });
  });

  it('overlays a reply once, though it is drawn in two rows, and keeps its seats', async () => {
    await chat('side').getByRole('button', { name: 'Edit' }).last().click();
    await page.getByRole('textbox', { name: 'Message text' }).fill('Reworded');
    expect(await chat('side').getByText('Thinking').isVisible()).toBe(true);
    await page.keyboard.press('Enter');
    await chat('side').locator('p[data-mode=compact][title="chat:reply"]', { hasText: 'Reworded' }).waitFor();
    expect(await chat('side').getByRole('button', { name: 'Copy' }).last().getAttribute('value')).toBe('Reworded');
  });

  it('hides a replaced round with its group, in that panel only', async () => {
    const data = { id: 'dropped', content: [{ type: 'text', text: 'gone' }], source: { kind: 'plugin:x' } };
    const surfaceOp = { op: 'replace', startSeq: 3, endSeq: 9 };
    const event = { type: 'user/message', seq: 12, data, surfaceOp, sourceEventSeqs: [11, 3, 9] };
    await page.evaluate((carrier) => standIn.append('side', carrier), event);
    await expect.poll(async () => (await chat('side').boundingBox())?.height).toBe(0);
    expect(await chat('main').innerText()).toMatch(
      /Question in main[^]*Worked[^]*Answer in main[^]*Turn 1 ended: aborted/,
    );
  });

  it("draws each card with the host's block and labels, and anything else as text", async () => {
    const calls = page.locator('[data-tool=show_card]');
    for (const row of await calls.all()) await row.getByRole('button').click();
    expect(await calls.allTextContents()).toEqual([
      expect.stringContaining('new line\n | conversation:diff.expandRest 2 2 | conversation:codeBlock.wrap'),
      expect.stringContaining('npm test | conversation:terminal.exitCode 2'),
      expect.stringContaining('b.txt | conversation:read.window 1 5'),
      expect.stringContaining('paths | conversation:search.paths.truncated 1 3'),
      expect.stringContaining('https://example.test/page | conversation:web.http | conversation:copy'),
      'show_cardSummed up{"view":"…"}<b>plain</b> words',
      'show_cardshown',
      'show_cardIt broke{"view":"…"}It broke\nat line 2',
      'show_cardconversation:row.running',
    ]);
  });

  it("keeps the resend plugin's state, requests and changes to the panel that they belong to", async () => {
    const regenerated: unknown[] = [];
    await page.route('**/api/plugins/resend/*', (route) => {
      const input = route.request().postDataJSON();
      const operation = route.request().url().split('/').at(-1) ?? '';
      if (operation === 'regenerate') regenerated.push(input);
      const versions = input.sessionId === 'side' ? [{ messageId: 'prompt-1', seq: 3, to: 11, count: 2 }] : [];
      const answers: Record<string, unknown> = {
        [HANDSHAKE_OPERATION]: { version: 2, operations: {} },
        marks: { upTo: 0, hidden: [], failed: [], versions },
        versions: [{ messageId: 'prompt-0', prompt: 'Old question', reply: 'Old answer' }],
      };
      return route.fulfill({ json: { ok: true, value: answers[operation] ?? {} } });
    });
    await mount(scripts[0]!, scripts[3]!);
    const untouched = await chat('main').innerText();

    const content = ['heading', 'Edited answer'].map((text) => ({ type: 'text', text }));
    const data = { id: 'resend-marker-edit-reply-9-12', content, source: { kind: 'model' } };
    const event = { type: 'user/message', seq: 12, data, surfaceOp: { op: 'replace' }, sourceEventSeqs: [11, 9] };
    await page.evaluate((carrier) => standIn.append('side', carrier), event);
    await chat('side').getByText('Edited answer').waitFor();

    await chat('side').getByRole('button', { name: 'Regenerate' }).last().click();
    await expect.poll(() => regenerated).toEqual([{ sessionId: 'side', messageId: 'reply-1', later: 'ask' }]);
    await chat('side').getByRole('button', { name: 'Previous version' }).click();
    await chat('side').getByText('Old answer | Copy | Footnotes').waitFor();
    expect(await chat('side').innerText()).not.toContain('Edited answer');
    expect(await chat('main').innerText()).toBe(untouched);
  });

  it('gives the settings page its icon, and opens a session through the workspace', async () => {
    expect(await page.locator('nav [data-icon=BranchOutline]').count()).toBe(1);
    await page.getByRole('textbox', { name: 'Session id' }).fill('side');
    await page.getByRole('button', { name: 'Open session' }).click();
    await page.getByRole('button', { name: 'Go' }).click();
    await expect.poll(() => page.title()).toBe('side');
  });
});
