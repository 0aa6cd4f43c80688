import { expect, test } from 'dsh-plugin-kit/vitest';
import { Chat } from '../test-support/chat.ts';
import { button, eventually, isFocused, Screen } from './test-support/screen.ts';

const MARKDOWN = '  **Bold** <img src=x onerror="alert(1)">\n\n\t- 中文  \n';

test('regenerates from a reply or a prompt, once for a double click, and in every tab', async ({ host, openPage }) => {
  const screen = await Screen.start(host, openPage, 2);
  const { page, chat } = screen;
  const other = new Screen(await openPage(chat.session), chat);
  const composer = page.locator('[data-composer-card] textarea');
  await composer.fill('my draft');

  const fromReply = () => button(screen.replyButtons(1), 'Regenerate').dblclick();
  expect(await screen.requestAfter(fromReply, 'B2')).toEqual(['Q1', 'A1', '…', 'Q2']);
  await screen.expectShown('Q1', 'A1', 'Q2', 'B2');

  // An editor that is open in the other tab outlives its round, so that the text is not lost.
  await other.expectShown('Q1', 'A1', 'Q2', 'B2');
  await button(other.prompt('Q2'), 'Edit message').click();
  const editor = other.page.getByRole('textbox', { name: 'Message text' });
  await editor.fill('too late');

  const regenerate = button(screen.prompt('Q2'), 'Regenerate');
  expect(await screen.requestAfter(() => regenerate.click(), 'C2')).toEqual(['Q1', 'A1', '…', 'Q2']);
  await screen.expectShown('Q1', 'A1', 'Q2', 'C2');
  // The second half of a slow double click, which finds the new prompt's button under the pointer.
  await regenerate.dispatchEvent('click', { detail: 2 });

  await editor.press('Enter');
  await other.expectAlert('This message was already replaced.');
  expect(await editor.inputValue()).toBe('too late');
  await editor.press('Escape');
  await other.expectShown('Q1', 'A1', 'Q2', 'C2');

  expect(chat.session.requests).toHaveLength(4);
  expect(await composer.inputValue()).toBe('my draft');
  await page.getByRole('tab', { name: 'Trajectory' }).click();
  for (const reply of ['A2', 'B2', 'C2']) await page.getByText(reply, { exact: true }).first().waitFor();
});

test('edits a prompt exactly, from the keyboard alone', async ({ host, openPage }) => {
  const chat = await Chat.start(host, 0);
  await chat.session.prompt(MARKDOWN);
  const screen = new Screen(await openPage(chat.session), chat);
  const { page } = screen;
  const edit = button(page, 'Edit message');
  const editor = page.getByRole('textbox', { name: 'Message text' });

  await edit.press('Enter');
  expect(await editor.inputValue()).toBe(MARKDOWN);
  await page.keyboard.type('discarded');
  await page.keyboard.press('Tab');
  await page.keyboard.press('Escape');
  await eventually(() => isFocused(edit)).toBe(true);

  await page.keyboard.press('Enter');
  await eventually(() => isFocused(editor)).toBe(true);
  await page.keyboard.press('Shift+Enter');
  const devtools = await page.context().newCDPSession(page);
  await devtools.send('Input.imeSetComposition', { text: 'nihao', selectionStart: 5, selectionEnd: 5 });
  for (const key of ['Enter', 'Escape']) await devtools.send('Input.dispatchKeyEvent', { type: 'rawKeyDown', key });
  await page.keyboard.insertText('你好 ');

  // The chat unmounts its rows while another view is on show.
  await page.getByRole('tab', { name: 'Trajectory' }).click();
  await page.getByRole('tab', { name: 'Chat' }).click();
  expect(await screen.requestAfter(() => editor.press('Enter'), 'Hello')).toEqual(['…', `${MARKDOWN}\n你好 `]);
  await screen.expectShown('**Bold** <img src=x onerror="alert(1)">', 'Hello');
});

test('edits a reply with no request, again, and back', async ({ host, openPage }) => {
  const screen = await Screen.start(host, openPage, 2);
  const { page, chat } = screen;
  const edit = button(screen.replyButtons(0), 'Edit reply');
  const editor = page.getByRole('textbox', { name: 'Reply text' });

  await edit.click();
  await editor.fill('First try');
  await button(page, 'Save').click();
  await screen.expectShown('Q1', 'First try', 'Q2', 'A2');
  await eventually(() => isFocused(edit)).toBe(true);

  await edit.click();
  expect(await editor.inputValue()).toBe('First try');
  await editor.fill(' \n');
  expect(await button(page, 'Save').isDisabled()).toBe(true);
  await editor.fill(MARKDOWN);
  await editor.press('Enter');
  await screen.expectShown('Q1', 'Bold <img src=x onerror="alert(1)">', 'Q2', 'A2');
  expect(await screen.rows('assistant-step').locator('img').count()).toBe(0);
  await button(screen.replyButtons(0), 'Copy').click();
  await eventually(() => page.evaluate(() => navigator.clipboard.readText())).toBe(MARKDOWN);
  expect(chat.session.requests).toHaveLength(2);
  chat.session.script({ text: 'A3' });
  expect(await chat.nextRequest()).toEqual(['Q1', `edit:${MARKDOWN}`, 'Q2', 'A2', 'next']);

  await button(page, 'Restore original').click();
  await screen.expectShown('Q1', 'A1', 'Q2', 'A2', 'next', 'A3');
  expect(await page.getByText('Edited by you').count()).toBe(0);
  expect((await chat.nextRequest()).slice(0, 3)).toEqual(['Q1', 'revert:A1', 'Q2']);
});

test('asks about later rounds, and names the files that stay changed', async ({ host, openPage }) => {
  const chat = await Chat.start(host, 2);
  const write = { toolCalls: [{ name: 'write', arguments: { file_path: `${chat.session.id}<b>.txt`, content: 'x' } }] };
  chat.session.script(write, { text: 'A3' });
  await chat.session.prompt('Q3');
  const screen = new Screen(await openPage(chat.session), chat);
  const { page } = screen;
  const dialog = page.getByRole('dialog', { name: 'Send this round again?' });
  const choice = (name: string) => dialog.getByRole('radio', { name });

  // The last round has nothing after it, but it wrote a file.
  const regenerateLast = button(screen.prompt('Q3'), 'Regenerate');
  await regenerateLast.click();
  expect(await dialog.getByRole('listitem').innerText()).toBe(`${chat.session.id}<b>.txt`);
  expect(await dialog.getByRole('radio').count()).toBe(0);
  await page.keyboard.press('Escape');
  await eventually(() => isFocused(regenerateLast)).toBe(true);

  await button(screen.replyButtons(1), 'Regenerate').click();
  expect(await choice('Replace from here').isChecked()).toBe(true);
  expect(await dialog.getByRole('note').count()).toBe(1);
  await page.keyboard.press('ArrowDown');
  expect(await choice('Only this round').isChecked()).toBe(true);
  expect(await dialog.getByRole('note').count()).toBe(0);
  const kept = await screen.requestAfter(() => page.keyboard.press('Enter'), 'B2');
  expect(kept).toEqual(['Q1', 'A1', '…', 'Q3', 'A3', 'Q2']);
  await screen.expectShown('Q1', 'A1', 'Q3', 'A3', 'Q2', 'B2');

  await button(screen.prompt('Q3'), 'Edit message').click();
  const editor = page.getByRole('textbox', { name: 'Message text' });
  await editor.fill('R3');
  await button(page, 'Send').click();
  await button(dialog, 'Cancel').click();
  await eventually(() => isFocused(editor)).toBe(true);
  await editor.press('Enter');
  expect(await screen.requestAfter(() => button(dialog, 'Send').click(), 'B3')).toEqual(['Q1', 'A1', '…', 'R3']);
  await screen.expectShown('Q1', 'A1', 'R3', 'B3');
  expect(await screen.rows('tool-call').count()).toBe(0);
});

test('pages through the versions of a round, and opens one as a branch', async ({ host, openPage }) => {
  const chat = await Chat.start(host, 2);
  await chat.resend('regenerate', await chat.find('A2'), '**B2**');
  await chat.resend('editAndResend', { ...(await chat.find('Q2')), text: 'R2' }, 'C2');
  chat.session.script({ text: 'A3' });
  await chat.session.prompt('Q3');
  const screen = new Screen(await openPage(chat.session), chat);
  const { page } = screen;
  const round = screen.rows('user').nth(1);

  await page.getByRole('group', { name: 'Version 3 of 3' }).waitFor();
  expect(await button(page, 'Next version').isDisabled()).toBe(true);
  await button(page, 'Previous version').click();
  await screen.expectShown('Q1', 'A1', 'Q2', 'Q3', 'A3');
  expect(await round.locator('strong').innerText()).toBe('B2');
  expect(await button(round, 'Regenerate').isDisabled()).toBe(true);
  await button(page, 'Next version').click();
  await screen.expectShown('Q1', 'A1', 'R2', 'C2', 'Q3', 'A3');

  await button(page, 'Previous version').click();
  await page.getByRole('group', { name: 'Version 2 of 3' }).waitFor();
  await button(page, 'Previous version').dispatchEvent('click', { detail: 2 });
  await eventually(() => round.innerText()).toMatch(/^Q2[^]*1\/3[^]*A2/);
  await button(page, 'Open as a branch').click();
  await screen.expectShown('Q1', 'A1', 'Q2', 'A2');

  const selected = await page.evaluate(() => JSON.parse(localStorage.getItem('dsh.sessions.current') ?? ''));
  const branch = new Screen(page, new Chat(host, host.session(selected.sessionId)));
  await page.locator('[data-composer-card] textarea').fill('Go on');
  const request = await branch.requestAfter(() => button(page, 'Send message').click(), 'Going');
  expect(request).toEqual(['Q1', 'A1', 'Q2', 'A2', 'Go on']);
  expect(await chat.shown()).toEqual(['Q1', 'A1', 'R2', 'C2', 'Q3', 'A3']);
});

test('retries a turn that failed, was stopped, or was stopped before its first byte', async ({ host, openPage }) => {
  const screen = await Screen.start(host, openPage, 1);
  const { page, chat } = screen;
  const retry = () => button(page, 'Retry').click();

  chat.session.script({ fail: { status: 400 } });
  await chat.session.prompt('Q2');
  await page.getByText('This turn failed').waitFor();
  expect(await screen.requestAfter(retry, 'A2')).toEqual(['Q1', 'A1', '…', 'Q2']);
  await screen.expectShown('Q1', 'A1', 'Q2', 'A2');
  expect(await screen.rows('turn-error').count()).toBe(0);

  chat.session.script({ text: 'half', stall: true });
  await chat.session.send('Q3');
  await screen.expectShown('Q1', 'A1', 'Q2', 'A2', 'Q3', 'half');
  const editFirst = button(screen.replyButtons(0), 'Edit reply');
  await eventually(() => editFirst.getAttribute('aria-description')).toContain('still replying');
  await button(page, 'Stop generating').click();
  await chat.session.waitForTurn();
  expect((await screen.requestAfter(retry, 'A3')).slice(-3)).toEqual(['A2', '…', 'Q3']);

  await chat.startStalledTurn('Q4', () => new Promise(() => {}));
  await button(page, 'Stop generating').click();
  chat.session.script({ text: 'A4' });
  await retry();
  await screen.expectShown('Q1', 'A1', 'Q2', 'A2', 'Q3', 'A3', 'Q4', 'A4');
  expect(chat.lastRequest.slice(-3)).toEqual(['A3', '…', 'Q4']);
  expect(await button(page, 'Retry').count()).toBe(0);
});

test('resends images, and speaks Chinese', async ({ host, seed, openPage }) => {
  const chat = new Chat(host, await seed('images'));
  const screen = new Screen(await openPage(chat.session, { locale: 'zh', colorScheme: 'dark' }), chat);
  const { page } = screen;

  await button(page, '编辑消息').last().click();
  await page.getByText('2 个附件会一并重新发送。').waitFor();
  await page.getByRole('textbox', { name: '消息内容' }).fill('这是什么？');
  await screen.requestAfter(() => button(page, '发送').click(), '方块');
  expect(chat.session.requests.at(-1)?.messages.at(-1)).toMatchObject({
    text: '这是什么？',
    images: [expect.anything(), expect.anything()],
  });
  await page.getByRole('group', { name: '第 2 个版本，共 2 个' }).waitFor();
});
