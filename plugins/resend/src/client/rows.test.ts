import { expect, test } from 'dsh-plugin-kit/vitest';
import { Chat } from '../test-support/chat.ts';
import { writeAsDshResend } from '../test-support/dsh-resend.ts';
import { button, eventually, Screen } from './test-support/screen.ts';

/** Edits a prompt, and kills the host once the replacement is on disk but before the new prompt is logged. */
async function crashBeforePrompt(chat: Chat, prompt: string, text: string) {
  await chat.host.evaluate((ctx) => void ctx.on('agent/pre-step', () => new Promise(() => {}), true));
  await chat.call('editAndResend', { ...(await chat.find(prompt)), text });
  await chat.host.restart({ kill: true });
}

test('holds after a crash and a reload, in a fork and in a child session', async ({ host, openPage }) => {
  const chat = await Chat.start(host, 2);
  await chat.call('editReply', { ...(await chat.find('A1')), text: 'Edited' });
  await chat.resend('regenerate', await chat.find('A2'), 'B2');
  const delegation = { description: 'Help out', prompt: 'Child task', run_in_background: false };
  chat.session.script({ toolCalls: [{ name: 'subagent_fork', arguments: delegation }] }, { text: 'A3' });
  host.model.script({ text: 'Helped' });
  await chat.session.prompt('Q3');

  await crashBeforePrompt(chat, 'Q3', 'R3');

  const screen = new Screen(await openPage(chat.session), chat);
  const { page } = screen;
  const firstRounds = ['Q1', 'Edited', 'Q2', 'B2'];
  await screen.expectShown(...firstRounds);
  const unsent = page.getByRole('status').filter({ hasText: 'Not sent R3' });
  const request = await screen.requestAfter(() => button(unsent, 'Retry').click(), 'B3');
  expect(request).toEqual(['Q1', 'edit:Edited', '…', 'Q2', 'B2', '…', 'R3']);
  await screen.expectShown(...firstRounds, 'R3', 'B3');
  await unsent.waitFor({ state: 'detached' });

  await page.getByRole('button', { name: /1 subagent/ }).click();
  await page.getByRole('treeitem', { name: /Help out/ }).click();
  await screen.expectShown(...firstRounds, 'Child task', 'Helped');
  await button(screen.prompt('Child task'), 'Regenerate').click();
  await screen.expectAlert("A subagent's conversation cannot be changed.");

  const { sessionId } = await host.rpc<{ sessionId: string }>('session.fork', { sessionId: chat.session.id });
  const fork = new Screen(page, new Chat(host, host.session(sessionId)));
  await page.evaluate(
    (id) => localStorage.setItem('dsh.sessions.current', JSON.stringify({ sessionId: id })),
    sessionId,
  );
  await page.reload();
  await fork.expectShown(...firstRounds, 'R3', 'B3');
  expect(await fork.requestAfter(() => button(fork.prompt('R3'), 'Regenerate').click(), 'C3')).toEqual(request);
  await fork.expectShown(...firstRounds, 'R3', 'C3');
  expect(await chat.shown()).toEqual([...firstRounds, 'R3', 'B3']);
});

test('forgets an unsent prompt that the user deletes from the queue', async ({ host, openPage }) => {
  const chat = await Chat.start(host, 2);
  await crashBeforePrompt(chat, 'Q2', 'R2');
  await chat.session.open();
  const page = await openPage(chat.session);
  await page.getByText('Not sent').waitFor();
  await page.getByRole('button', { name: 'Remove queued message' }).click();
  await page.getByText('Not sent').waitFor({ state: 'detached' });
  expect(await chat.nextRequest()).toEqual(['Q1', 'A1', '…', 'next']);
});

test("shows dsh-resend's changes, and makes none through its host half", async ({ host, openPage }) => {
  const chat = await Chat.start(host, 2);
  const [, a1, q2, a2] = (await chat.rows()).map(({ seq }) => seq) as [number, number, number, number];
  await writeAsDshResend(chat, { seqs: [await writeAsDshResend(chat, { seqs: [a1], edit: 'First' })], edit: 'Second' });
  chat.session.script({ text: 'B2' });
  await writeAsDshResend(chat, { seqs: [q2, a2], prompt: 'R2' });
  await chat.session.waitForTurn();
  const screen = new Screen(await openPage(chat.session), chat);
  const { page } = screen;
  await screen.expectShown('Q1', 'Second', 'R2', 'B2');
  await page.getByRole('group', { name: 'Version 2 of 2' }).waitFor();

  // A stand-in for a host half that does not know the handshake.
  const asked = new Set<string | undefined>();
  await page.route('**/api/plugins/resend/*', (route) => {
    asked.add(route.request().url().split('/').at(-1));
    return route.fulfill({ status: 404, json: { ok: false, error: { code: 'unknown-endpoint', message: 'Unknown' } } });
  });
  await page.reload();
  await screen.expectShown('Q1', 'Second', 'R2', 'B2');
  await button(screen.prompt('R2'), 'Regenerate').click();
  await screen.expectAlert('dsh-resend or an older copy of this plugin is loaded.');
  expect([...asked]).toEqual(['_protocol']);
});

test('says why a reply that calls tools, or a compacted one, cannot be edited', async ({ host, openPage }) => {
  const chat = await Chat.start(host, 0);
  chat.session.script(
    { text: 'Looking', toolCalls: [{ name: 'glob', arguments: { pattern: '*.none' } }] },
    { fail: { status: 400 } },
  );
  await chat.session.prompt(`Q1\n${'word '.repeat(500)}`);
  const screen = new Screen(await openPage(chat.session), chat);
  const { page } = screen;
  const edit = button(screen.replyButtons(0), 'Edit reply');
  await edit.click();
  await screen.expectAlert('This reply calls tools, so it cannot be edited.');

  await button(page, 'Retry').waitFor();
  await chat.session.prompt('Q2');
  expect(await chat.compact()).toMatchObject({ kind: 'success' });
  for (const action of [edit, button(screen.prompt('Q1'), 'Edit message'), button(screen.prompt('Q1'), 'Regenerate')]) {
    await eventually(() => action.getAttribute('aria-description')).toContain('compacted');
  }
  await button(page, 'Retry').waitFor({ state: 'detached' });
});

test('replaces only the steered half of a turn', async ({ host, openPage }) => {
  const screen = await Screen.start(host, openPage, 1);
  const { chat } = screen;
  const { promise: stall, resolve: finish } = Promise.withResolvers<void>();
  chat.session.script({ text: 'A2', stall }, { text: 'Steered' });
  await chat.session.send('Q2');
  await screen.expectShown('Q1', 'A1', 'Q2', 'A2');
  await host.rpc('session.prompt', {
    sessionId: chat.session.id,
    mode: 'steer',
    content: [{ type: 'text', text: 'S2' }],
  });
  finish();
  await chat.session.waitForTurn();

  const request = await screen.requestAfter(() => button(screen.rows('steering'), 'Regenerate').click(), 'Again');
  expect(request).toEqual(['Q1', 'A1', 'Q2', 'A2', '…', 'S2']);
  await screen.expectShown('Q1', 'A1', 'Q2', 'A2', 'S2', 'Again');
});
