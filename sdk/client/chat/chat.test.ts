import type { Locator, Page } from 'playwright-core';
import { describe, expect, it } from 'vitest';
import { skipWithoutBrowser, type TestSession } from '../../../contract-tests/testing.ts';
import { buttonNames, clickAndRead } from '../test-support/fixtures.ts';
import { liveApp, rows } from '../test-support/live-app.ts';

declare const neighbourContext: any;
declare function removeUserStar(): void;

const poll = <Value>(read: () => Promise<Value>) => expect.poll(read, { timeout: 30_000 });
const button = (row: Locator, name: string) => row.getByRole('button', { name, exact: true });
const replies = (page: Page) => rows(page, 'assistant-step').allInnerTexts();

async function copy(row: Locator) {
  await button(row, 'Copy').click();
  await button(row, 'Copied').waitFor();
  return row.page().evaluate(() => navigator.clipboard.readText());
}

async function loggedMessages(session: TestSession) {
  const events = (await session.history()).map(({ event }) => event);
  return events.flatMap(({ type, seq, data }: any) => {
    if (type === 'assistant/message') return { messageId: data.message.id, seq };
    return type === 'user/message' && data.source.kind === 'user' ? { messageId: data.id, seq } : [];
  });
}

describe.skipIf(skipWithoutBrowser())('chat helpers on the real host', () => {
  const app = liveApp(['client-showcase', 'client-neighbour']);

  /** Replaces the surface from `first` to its end, or its last node, with one message. */
  function replaceFrom(sessionId: string, id: string, text: string, first?: number) {
    return app.host.evaluate(
      (ctx: any, job) => {
        const session = ctx.get('sessions').get(job.sessionId);
        const { nodes } = session.surface;
        const span = nodes.slice(job.first === undefined ? -1 : nodes.indexOf(job.first));
        const source = { kind: 'plugin', plugin: 'test' };
        const message = { id: job.id, role: 'user', content: [{ type: 'text', text: job.text }], source };
        const surfaceOp = { op: 'replace', start: span[0], end: span.at(-1) };
        session.append('user/message', message, { surfaceOp, sourceEventSeqs: span });
      },
      { sessionId, id, text, first },
    );
  }

  it("puts two plugins' actions in the native rows, each with its message's identity", async () => {
    const session = await app.converse('One', '  *Two*\n');
    const [, , prompt, reply] = await loggedMessages(session);
    await using tab = await app.open({ sessionId: session.id });
    const [user, tail] = [rows(tab.page, 'user').nth(1), rows(tab.page, 'turn-tail').nth(1)];

    await poll(() => buttonNames(button(user, 'Copy').locator('..'))).toEqual(['Copy', 'Edit', 'Hide round', 'Star']);
    expect(await buttonNames(tail)).toEqual(
      expect.arrayContaining(['Copy', 'Edit', 'Hide round', 'Star', 'Good response']),
    );
    const [native, ours] = [await button(user, 'Copy').boundingBox(), await button(user, 'Edit').boundingBox()];
    expect(ours).toMatchObject({ y: native?.y, width: native?.width, height: native?.height });

    const common = { sessionId: session.id, turn: 2 };
    expect(await clickAndRead(button(tail, 'Edit'))).toEqual({
      ...common,
      ...reply,
      role: 'assistant',
      text: 'Re:   *Two*\n',
    });
    expect(await clickAndRead(button(user, 'Edit'))).toEqual({ ...common, ...prompt, role: 'user', text: '  *Two*\n' });

    const printed: string[] = [];
    tab.page.on('console', (message) => printed.push(message.text()));
    await button(rows(tab.page, 'user').first(), 'Star').dblclick();
    await poll(() => button(rows(tab.page, 'user').first(), 'Star').isDisabled()).toBe(true);
    expect(printed).toEqual(['star']);
    expect(tab.errors).toEqual([]);
  });

  it('edits in place, shows the result where the message was, and copies it', async () => {
    await using tab = await app.open({ sessionId: (await app.converse('Note\r\nthis')).id });
    const { page } = tab;
    const editor = page.getByRole('textbox', { name: 'Message text' });
    const composer = page.locator('[data-composer-card] textarea');
    await composer.fill('my draft');

    await button(rows(page, 'turn-tail'), 'Edit').click();
    await editor.fill('  ');
    expect(await button(rows(page, 'assistant-step'), 'Save').isDisabled()).toBe(true);
    expect(await rows(page, 'turn-tail').count()).toBe(0);
    await editor.fill('refuse');
    await editor.press('Enter');
    expect(await page.getByRole('alert').innerText()).toBe('That text is refused.');
    await editor.fill('**New** <img src=x>');
    for (const key of ['Enter', 'Escape']) await editor.dispatchEvent('keydown', { key, isComposing: true });
    await editor.press('Enter');
    await poll(() => replies(page)).toEqual(['New <img src=x>']);
    expect(await copy(rows(page, 'turn-tail'))).toBe('**New** <img src=x>');

    const user = rows(page, 'user');
    await button(user, 'Edit').click();
    await editor.press('Escape');
    await button(user, 'Edit').click();
    await editor.press('Shift+Enter');
    await editor.pressSequentially('too ');
    await editor.press('Enter');
    expect(await copy(user)).toBe('Note\r\nthis\r\ntoo ');
    // The neighbour's overlay is on the same row, and still sees the logged text.
    expect(await user.locator('small').innerText()).toBe('Noted: Note this');
    expect(await composer.inputValue()).toBe('my draft');
    expect(tab.errors).toEqual([]);
  });

  it('hides every row of a round without leaving a gap, and brings them back', async () => {
    const session = await app.converse('One', 'secret');
    session.script({ toolCalls: [{ name: 'show_card', arguments: { view: '{}' } }] }, { text: 'Re: Three' });
    await session.prompt('Three');
    await using tab = await app.open({ sessionId: session.id });
    const { page } = tab;
    await poll(() => rows(page, 'user').count()).toBe(2);
    const height = () => page.locator('[data-chat-flow]').evaluate((flow) => flow.clientHeight);
    const before = await height();

    await button(rows(page, 'user').last(), 'Hide round').click();
    await poll(() => replies(page)).toEqual(['Re: One', 'Re: secret']);
    expect(await rows(page, 'tool-call').count()).toBe(0);
    const bottoms = await page
      .locator('[data-chat-flow], [data-chat-flow-kind]:visible')
      .evaluateAll((all) => all.map((one) => one.getBoundingClientRect().bottom));
    expect(bottoms.at(0)).toBe(bottoms.at(-1));

    await page.getByRole('button', { name: 'Show 1 hidden' }).click();
    await poll(height).toBe(before);
    expect(await rows(page, 'tool-call').count()).toBe(1);
    expect(tab.errors).toEqual([]);
  });

  it('follows replacements live, after a reload and in a fork', async () => {
    const session = await app.converse('One', 'Two');
    await using tab = await app.open({ sessionId: session.id });
    const { page } = tab;
    await poll(() => replies(page)).toEqual(['Re: One', 'Re: Two']);

    await replaceFrom(session.id, 'drop:1', 'dropped', (await loggedMessages(session))[2]?.seq);
    await poll(() => replies(page)).toEqual(['Re: One']);
    session.script({ text: 'Re: Three' });
    await session.prompt('Three');
    await replaceFrom(session.id, 'edit:1', 'First edit');
    await poll(() => replies(page)).toEqual(['Re: One', 'First edit']);
    await replaceFrom(session.id, 'edit:2', 'Second edit');
    await poll(() => replies(page)).toEqual(['Re: One', 'Second edit']);

    await page.reload();
    await poll(() => replies(page)).toEqual(['Re: One', 'Second edit']);
    await button(rows(page, 'turn-tail').last(), 'Branch into a new conversation').click();
    await poll(() => page.evaluate(() => localStorage.getItem('dsh.sessions.current'))).not.toContain(session.id);
    await poll(() => replies(page)).toEqual(['Re: One', 'Second edit']);
    expect((await clickAndRead(button(rows(page, 'user').first(), 'Edit'))).sessionId).not.toBe(session.id);
    expect(tab.errors).toEqual([]);
  });

  it('knows the turn of a prompt at the very start of the loaded history', async () => {
    const session = await app.converse(...Array.from({ length: 27 }, (_, index) => `Prompt ${index + 1}`));
    await using tab = await app.open({ sessionId: session.id });
    const oldest = rows(tab.page, 'user').first();
    await button(oldest, 'Hide round').click();
    await poll(async () => (await replies(tab.page))[0]).toBe('Re: Prompt 4');
    expect(await clickAndRead(button(oldest, 'Edit'))).toMatchObject({ text: 'Prompt 4', turn: 4 });
  });

  it("gives a child session's actions the child's id", async () => {
    const parent = await app.host.createSession();
    const task = { description: 'Help out', prompt: 'Child task', run_in_background: false };
    parent.script({ toolCalls: [{ name: 'subagent', arguments: task }] }, { text: 'Delegated' });
    await parent.prompt('Delegate');
    const childId = app.host.model.requests.findLast(({ sessionId }) => sessionId !== parent.id)?.sessionId;

    await using tab = await app.open({ sessionId: parent.id });
    await tab.page.getByRole('button', { name: /1 subagent/ }).click();
    await tab.page.getByRole('treeitem', { name: /Help out/ }).click();
    const edit = button(rows(tab.page, 'user').filter({ hasText: 'Child task' }), 'Edit');
    expect(await clickAndRead(edit)).toMatchObject({ sessionId: childId, text: 'Child task' });
  });

  it('says why an action waits during a turn, and closes a turn that left no reply with a footer', async () => {
    const session = await app.converse('One');
    await using tab = await app.open({ sessionId: session.id });
    const edit = button(rows(tab.page, 'user').first(), 'Edit');
    await edit.waitFor();
    session.script({ stall: true });
    await session.send('Two');
    await poll(() => edit.getAttribute('aria-description')).toBe('Wait for the reply');
    await edit.hover({ force: true });
    await tab.page.getByRole('tooltip', { name: 'Wait for the reply' }).waitFor();

    await session.cancel();
    await tab.page.getByText('Turn 2 ended: aborted').waitFor();
    await poll(() => edit.isEnabled()).toBe(true);
    expect(tab.errors).toEqual([]);
  });

  it("contains a plugin's fault to the row and the plugin that it is in", async () => {
    await using tab = await app.open({ sessionId: (await app.converse('explode', 'Fine')).id });
    const users = rows(tab.page, 'user');
    await poll(() => buttonNames(users.first())).toEqual(['Copy', 'Edit', 'Hide round']);
    expect(await buttonNames(users.last())).toEqual(['Copy', 'Edit', 'Hide round', 'Star']);
    for (const part of ['The action "neighbour.star"', 'overlayMessages', 'hideRows']) {
      expect(tab.errors).toContainEqual(expect.stringContaining(`${part} failed to render: Error: exploded`));
    }
  });

  it('adds a row of its own beneath a user message that another plugin draws', async () => {
    await using tab = await app.open({ sessionId: (await app.converse('One')).id });
    const user = rows(tab.page, 'user');
    await user.waitFor();
    await tab.page.evaluate(() => {
      neighbourContext.slots.register({ name: 'conversation.chat.node', key: 'user', priority: -1 }, () => 'Shadowed');
    });
    await user.getByText('Shadowed').waitFor();
    await poll(() => buttonNames(user)).toEqual(['Edit', 'Hide round', 'Star']);
    await tab.page.evaluate(() => removeUserStar());
    await poll(() => buttonNames(user)).toEqual(['Edit', 'Hide round']);
    expect(tab.errors).toEqual([]);
  });

  it.each([
    ['client-showcase', 'client-neighbour', ['Copy', 'Star']],
    ['client-neighbour', 'client-showcase', ['Copy', 'Edit', 'Hide round']],
  ])('leaves nothing behind when %s unloads before %s', async (first, second, remaining) => {
    await using tab = await app.open({ sessionId: (await app.converse('Note', 'secret')).id });
    const { page } = tab;
    const user = rows(page, 'user').first();
    await button(user, 'Star').waitFor();
    const printed: string[] = [];
    page.on('console', (message) => printed.push(message.text()));
    const root = await page.evaluateHandle(() => neighbourContext.root);
    const unload = (name: string) =>
      root.evaluate(async (ctx, id) => {
        await [...ctx.get('loader').entries()].find((entry) => entry.options.name === id).fiber.dispose();
      }, name);

    await unload(first);
    await poll(() => buttonNames(user)).toEqual(remaining);
    expect(await user.locator('small').count()).toBe(remaining.includes('Star') ? 1 : 0);
    await unload(second);
    await poll(() => buttonNames(rows(page, 'user'))).toEqual(['Copy', 'Copy']);

    // The host's own plugins still reach the slots that the layers drew for it.
    expect(await button(rows(page, 'turn-tail'), 'Good response').count()).toBe(2);
    expect(await page.locator('style[data-plugin=dsh-plugin-kit], [data-dsh-kit-hidden]').count()).toBe(0);
    const left = await root.evaluate((ctx) =>
      JSON.stringify([ctx.get('slots').snapshot(), ctx.get('conversationEvents').entries()]).match(
        /showcase|neighbour|dsh-kit|"priority":-\d{4}/g,
      ),
    );
    expect(left).toBeNull();
    expect(printed).toEqual(['neighbour disposed']);
  });
});
