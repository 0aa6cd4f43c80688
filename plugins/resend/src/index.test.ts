import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, testWith } from 'dsh-plugin-kit/vitest';
import { describe } from 'vitest';
import { MAX_TEXT_LENGTH } from './operations.ts';
import { Chat, post } from './test-support/chat.ts';

const PIXEL = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==';
const MARKDOWN = '  # 标题\r\n\r\n\t- **a**  \n<img src=x onerror="alert(1)"> 👩‍💻\n\n';
const provider = 'deepseek-official';
const models = [{ id: 'deepseek-v4-flash', inputModalities: ['text', 'image'] }, { id: 'deepseek-v4-pro' }];

const test = testWith({ patch: [{ id: 'llm-deepseek', config: { models } }] });

async function expectRefusal(chat: Chat, operation: string, body: object, code: string) {
  const before = (await chat.session.history()).length;
  expect(await chat.post(operation, body), operation).toEqual({
    ok: false,
    error: { code, message: expect.any(String) },
  });
  expect(await chat.session.history()).toHaveLength(before);
}

test('reports its protocol and the validated format', async ({ host }) => {
  expect(await post(host, 'status', {})).toEqual({
    ok: true,
    value: { version: 2, sessionFormatVersion: 0, runtimeValidated: true },
  });
});

describe('sending a round again', () => {
  test('works from the reply or the prompt, by id or by seq, and leaves one marker', async ({ host }) => {
    const chat = await Chat.start(host, 2);
    expect(await chat.resend('regenerate', await chat.find('A2'), 'B2')).toEqual(['Q1', 'A1', '…', 'Q2']);
    const { seq } = (await chat.rows()).at(-2)!;
    expect(await chat.resend('regenerateFromPrompt', { seq }, 'C2')).toEqual(['Q1', 'A1', '…', 'Q2']);
    const edit = { ...(await chat.find('Q2')), text: MARKDOWN };
    expect(await chat.resend('editAndResend', edit, 'D2')).toEqual(['Q1', 'A1', '…', MARKDOWN]);

    expect(await chat.call('inspect', await chat.find(MARKDOWN))).toMatchObject({
      text: MARKDOWN,
      kind: 'user',
      active: true,
    });
    expect(await chat.call('inspect', await chat.find('A2'))).toMatchObject({
      text: 'A2',
      kind: 'assistant',
      active: false,
      cannotEdit: 'replaced',
      cannotRegenerate: 'replaced',
    });
    expect(await chat.shown()).toEqual(['Q1', 'A1', MARKDOWN, 'D2']);
    expect(await chat.rows()).toHaveLength(10);
  });

  test('keeps later rounds by default, and drops them when asked', async ({ host }) => {
    const chat = await Chat.start(host, 3);
    expect((await chat.call('inspect', await chat.find('Q2'))).round.laterRounds).toBe(1);
    expect(await chat.resend('regenerate', await chat.find('A2'), 'B2')).toEqual(['Q1', 'A1', '…', 'Q3', 'A3', 'Q2']);
    expect(await chat.shown()).toEqual(['Q1', 'A1', 'Q3', 'A3', 'Q2', 'B2']);

    const drop = { ...(await chat.find('A3')), later: 'drop' };
    expect(await chat.resend('regenerate', drop, 'B3')).toEqual(['Q1', 'A1', '…', 'Q3']);
    expect(await chat.shown()).toEqual(['Q1', 'A1', 'Q3', 'B3']);
  });

  test("gives the first round the host's context again", async ({ host }) => {
    const chat = await Chat.start(host, 1);
    await chat.resend('regenerate', await chat.find('A1'));
    const [first, second] = chat.session.requests;
    expect(second!.messages.slice(1)).toEqual(first!.messages);
  });

  test('stops a running turn, and goes ahead of the queued prompts', async ({ host }) => {
    const chat = await Chat.start(host, 1);
    await chat.startStalledTurn('Q2');
    await chat.session.send('queued');
    expect((await chat.call('inspect', await chat.find('A1'))).cannotEdit).toBe('in-progress');
    await expectRefusal(chat, 'editReply', { ...(await chat.find('A1')), text: 'x' }, 'in-progress');

    chat.session.script({ text: 'B2' });
    await chat.call('editAndResend', { ...(await chat.find('Q2')), text: 'Q2 again' });
    for (let turn = 0; turn < 3; turn++) await chat.session.waitForTurn();
    expect(chat.lastRequest).toEqual(['Q1', 'A1', '…', 'Q2 again', 'B2', 'queued']);
  });

  test('stops a turn that is in a tool call', async ({ host }) => {
    const chat = await Chat.start(host, 1);
    chat.session.script({ toolCalls: [{ name: 'bash', arguments: { command: 'sleep 60', description: 'Wait' } }] });
    await chat.session.send('Q2');
    await chat.waitForEvent('tool/call');

    await chat.call('regenerateFromPrompt', await chat.find('Q2'));
    await chat.session.waitForTurn();
    expect((await chat.session.waitForTurn()).outcome).toBe('completed');
    expect(
      chat.session.requests
        .at(-1)!
        .messages.slice(-2)
        .map(({ role }) => role),
    ).toEqual(['user', 'user']);
  });

  test('makes one change of a double click', async ({ host }) => {
    const chat = await Chat.start(host, 1);
    const target = await chat.find('A1');
    chat.session.script({ text: 'B1' });
    const replies = await Promise.all([1, 2, 3].map(() => chat.post('regenerate', target)));
    expect((await chat.session.waitForTurn()).outcome).toBe('completed');
    expect(replies.filter(({ ok }) => ok)).toHaveLength(1);

    const edit = { ...(await chat.find('B1')), text: 'edited' };
    await Promise.all([1, 2, 3].map(() => chat.post('editReply', edit)));
    expect((await chat.call('marks')).markers.map(({ kind }) => kind)).toEqual(['regenerate', 'editReply']);
    expect(chat.session.requests).toHaveLength(2);
  });

  test('retries a failed or stopped turn in place, and no other', async ({ host }) => {
    const chat = await Chat.start(host, 1);
    await expectRefusal(chat, 'retry', {}, 'nothing-to-retry');
    chat.session.script({ fail: { status: 400 } }, { fail: { status: 400 } });
    await chat.session.prompt('Q2');
    expect((await chat.call('inspect', await chat.find('Q2'))).round.failed).toBe(true);
    await chat.call('retry');
    expect((await chat.session.waitForTurn()).outcome).toBe('error');
    expect(await chat.resend('retry', await chat.find('Q2'), 'A2')).toEqual(['Q1', 'A1', '…', 'Q2']);

    chat.session.script({ text: 'half', stall: true });
    await chat.session.send('Q3');
    await chat.waitForEvent('assistant/chunk');
    await chat.session.cancel();
    expect((await chat.session.waitForTurn()).outcome).toBe('aborted');
    expect(await chat.resend('retry', {}, 'A3')).toEqual(['Q1', 'A1', '…', 'Q2', 'A2', '…', 'Q3']);
    expect(await chat.shown()).toEqual(['Q1', 'A1', 'Q2', 'A2', 'Q3', 'A3']);
  });

  test('says which files the replaced rounds changed', async ({ host }) => {
    writeFileSync(join(host.workspace, 'old.txt'), 'before');
    const chat = await Chat.start(host, 1);
    const tool = (name: string, input: object) => ({ toolCalls: [{ name, arguments: input }] });
    chat.session.script(
      tool('write', { file_path: 'new.txt', content: 'x' }),
      tool('edit', { file_path: 'absent.txt', old_string: 'a', new_string: 'b' }),
    );
    await chat.session.prompt('Q2');
    chat.session.script(
      tool('read', { file_path: 'old.txt' }),
      tool('edit', { file_path: 'old.txt', old_string: 'before', new_string: 'after' }),
      tool('bash', { command: 'true', description: 'Nothing' }),
    );
    await chat.session.prompt('Q3');

    const effects = async (prompt: string) => (await chat.call('inspect', await chat.find(prompt))).round.effects;
    expect((await effects('Q1')).keep).toEqual({ changedFiles: [], ranCommands: false });
    expect(await effects('Q2')).toEqual({
      keep: { changedFiles: ['new.txt'], ranCommands: false },
      drop: { changedFiles: ['new.txt', 'old.txt'], ranCommands: true },
    });
  });
});

describe('attachments and the model', () => {
  const image = { type: 'image', mediaType: 'image/png', data: PIXEL, name: 'pixel.png' } as const;
  const select = (chat: Chat, model: string) =>
    chat.host.rpc('session.selectModel', { sessionId: chat.session.id, provider, model });

  test('uses the model that was picked last', async ({ host }) => {
    const chat = await Chat.start(host, 1);
    await select(chat, 'deepseek-v4-pro');
    await chat.resend('regenerate', await chat.find('A1'));
    expect(chat.session.requests.map(({ model }) => model)).toEqual(['deepseek-v4-flash', 'deepseek-v4-pro']);
    await select(chat, 'deepseek-v4-flash');
  });

  test('sends an image again, also with other text, unless it is gone or the model does not take it', async ({
    host,
  }) => {
    const chat = await Chat.start(host, 0);
    await chat.session.prompt([image, { type: 'text', text: 'Look' }]);
    const { images } = chat.session.requests[0]!.messages[0]!;
    expect(images).toHaveLength(1);
    await chat.resend('editAndResend', { ...(await chat.find('Look')), text: 'Look again' });
    expect(chat.session.requests[1]!.messages[1]).toMatchObject({ text: 'Look again', images });
    const target = await chat.find('Look again');
    expect((await chat.call('inspect', target)).round.attachments).toBe(1);

    // The host refuses to switch a session that holds an image, but a model's settings can change under it.
    const setModels = (list: object[]) => host.rpc('settings.update', { ns: 'llm-deepseek', patch: { models: list } });
    await setModels([{ id: 'deepseek-v4-flash' }]);
    await expectRefusal(chat, 'regenerateFromPrompt', target, 'images-unsupported');
    await setModels(models);
    rmSync(join(host.dshHome, 'attachments', 'v1', 'objects'), { recursive: true });
    await expectRefusal(chat, 'regenerateFromPrompt', target, 'attachment-missing');
  });
});

describe('editing a reply', () => {
  test('changes only that reply, exactly, with no request, as often as asked, and back', async ({ host }) => {
    const chat = await Chat.start(host, 2);
    const reply = await chat.find('A1');
    await chat.call('editReply', { ...reply, text: 'first edit' });
    expect(await chat.call('editReply', { ...reply, text: MARKDOWN })).toEqual({ changed: true });
    expect(chat.session.requests).toHaveLength(2);
    expect(await chat.call('inspect', reply)).toMatchObject({
      text: MARKDOWN,
      kind: 'assistant',
      active: true,
      edited: true,
    });
    expect(await chat.shown()).toEqual(['Q1', MARKDOWN, 'Q2', 'A2']);
    expect(await chat.nextRequest()).toEqual(['Q1', `edit:${MARKDOWN}`, 'Q2', 'A2', 'next']);

    expect(await chat.call('revertReply', reply)).toEqual({ changed: true });
    expect(await chat.call('revertReply', reply)).toEqual({ changed: false });
    expect(await chat.call('inspect', reply)).toMatchObject({ text: 'A1', edited: false });
    expect((await chat.call('marks')).edits).toEqual([]);
    expect((await chat.nextRequest()).slice(0, 3)).toEqual(['Q1', 'revert:A1', 'Q2']);
  });

  test('goes with its round when that is sent again', async ({ host }) => {
    const chat = await Chat.start(host, 2);
    const reply = await chat.find('A2');
    await chat.call('editReply', { ...reply, text: 'edited' });
    expect(await chat.resend('regenerate', reply)).toEqual(['Q1', 'A1', '…', 'Q2']);
    expect(await chat.shown()).toEqual(['Q1', 'A1', 'Q2', 'again']);
    await expectRefusal(chat, 'editReply', { ...reply, text: 'late' }, 'replaced');
  });

  test('stays on show after compaction, which puts its round out of reach', async ({ host }) => {
    const chat = await Chat.start(host, 3);
    const [reply, long] = [await chat.find('A1'), 'long '.repeat(2000)];
    await chat.call('editReply', { ...reply, text: long });
    expect(await chat.compact()).toMatchObject({ kind: 'success' });

    expect(await chat.shown()).toEqual(['Q1', long, 'Q2', 'A2', 'Q3', 'A3']);
    expect(await chat.call('inspect', reply)).toMatchObject({ active: false, cannotEdit: 'compacted' });
    await expectRefusal(chat, 'revertReply', reply, 'compacted');
    await expectRefusal(chat, 'regenerateFromPrompt', await chat.find('Q2'), 'compacted');
    await expectRefusal(chat, 'regenerate', await chat.find('A3'), 'no-prompt');
  });
});

describe('versions', () => {
  test('lists each one, and reopens any as a branch with the rounds that followed it', async ({ host }) => {
    const chat = await Chat.start(host, 3);
    await chat.call('editReply', { ...(await chat.find('A2')), text: 'A2 edited' });
    await chat.resend('regenerate', { ...(await chat.find('A2')), later: 'drop' }, 'B2');
    await chat.resend('editAndResend', { ...(await chat.find('Q2')), text: 'R2' }, 'C2');

    const versions = await chat.call('versions', await chat.find('C2'));
    expect(versions.map(({ prompt, reply }) => [prompt, reply])).toEqual([
      ['Q2', 'A2 edited'],
      ['Q2', 'B2'],
      ['R2', 'C2'],
    ]);
    expect(await chat.call('versions', await chat.find('A2'))).toEqual(versions);
    expect((await chat.call('marks')).versions).toMatchObject([{ ...(await chat.find('R2')), count: 3 }]);

    const branches = [];
    for (const { messageId } of versions) {
      branches.push(new Chat(host, host.session((await chat.call('branch', { messageId })).sessionId)));
    }
    expect(await branches[1]!.shown()).toEqual(['Q1', 'A1', 'Q2', 'B2']);
    expect(await Promise.all(branches.map((branch) => branch.nextRequest()))).toEqual([
      ['Q1', 'A1', 'Q2', 'edit:A2 edited', 'Q3', 'A3', 'next'],
      ['Q1', 'A1', '…', 'Q2', 'B2', 'next'],
      ['Q1', 'A1', '…', 'R2', 'C2', 'next'],
    ]);
    expect(await chat.shown()).toEqual(['Q1', 'A1', 'R2', 'C2']);
  });
});

test('refuses bad requests with a code and nothing written', async ({ host }) => {
  const chat = await Chat.start(host, 1);
  chat.session.script({ text: 'Looking.', toolCalls: [{ name: 'glob', arguments: { pattern: '*.none' } }] });
  await chat.session.prompt('Q2');
  const [prompt, reply] = [await chat.find('Q1'), await chat.find('A1')];
  const context = { seq: (await chat.rows())[0]!.seq + 1 };

  const refusals: [string, object, string][] = [
    ['editAndResend', { ...prompt, text: ' \r\n\t\u3000' }, 'blank-text'],
    ['editReply', { ...reply, text: '' }, 'blank-text'],
    ['editReply', { ...reply, text: '长'.repeat(MAX_TEXT_LENGTH + 1) }, 'text-too-long'],
    ['editReply', reply, 'invalid-input'],
    ['editReply', { ...(await chat.find('Looking.')), text: 'x' }, 'tool-call-reply'],
    ['editReply', { ...prompt, text: 'x' }, 'not-assistant-message'],
    ['regenerate', prompt, 'not-assistant-message'],
    ['regenerate', { ...reply, later: 'maybe' }, 'invalid-input'],
    ['regenerate', {}, 'bad-request'],
    ['regenerate', { messageId: 'nobody' }, 'message-not-found'],
    ['regenerate', { seq: 100_000 }, 'message-not-found'],
    ['regenerate', { ...reply, sessionId: '../nobody' }, 'session-not-found'],
    ['regenerateFromPrompt', reply, 'not-user-message'],
    ['editAndResend', { ...context, text: 'x' }, 'not-user-message'],
    ['inspect', context, 'not-a-message'],
    ['marks', { sessionId: 'nobody' }, 'session-not-found'],
  ];
  for (const [operation, body, code] of refusals) await expectRefusal(chat, operation, body, code);
  expect((await chat.call('marks')).markers).toEqual([]);
});

test('releases its route and listeners at unload', async ({ host }) => {
  const chat = await Chat.start(host, 1);
  await chat.resend('regenerate', await chat.find('A1'));
  await expect(host).toReleaseResources();
  await expect(chat.session).toBeValidSession();
});

test('logs changes and refusals without their text', async ({ host }) => {
  const chat = await Chat.start(host, 1);
  await chat.call('editReply', { ...(await chat.find('A1')), text: 'confidential' });
  await chat.post('editAndResend', { ...(await chat.find('A1')), text: 'confidential' });

  const log = readFileSync(join(host.dshHome, 'logs', 'dsh-resend', 'breadcrumbs.jsonl'), 'utf8');
  expect(log).not.toContain('confidential');
  expect(
    log
      .trimEnd()
      .split('\n')
      .slice(-3)
      .map((line) => JSON.parse(line)),
  ).toMatchObject([
    { event: 'editReply:ok', data: { sessionId: chat.session.id } },
    { event: 'editAndResend:begin' },
    { event: 'editAndResend:failed', data: { error: { code: 'not-user-message' } } },
  ]);
});

test("holds in forks and subagents' sessions, and after a restart works on sessions that nobody opened", async ({
  host,
}) => {
  const chat = await Chat.start(host, 2);
  await chat.call('editReply', { ...(await chat.find('A1')), text: 'edited' });
  await chat.resend('regenerate', await chat.find('A2'), 'B2');
  const forked = await host.rpc<{ sessionId: string }>('session.fork', { sessionId: chat.session.id });
  const delegation = { description: 'Help', prompt: 'Help out.', run_in_background: false };
  chat.session.script({ toolCalls: [{ name: 'subagent_fork', arguments: delegation }] }, { text: 'A3' });
  await chat.session.prompt('Q3');
  const childId = (await host.listSessions()).find(({ isChild }) => isChild)!.sessionId;
  const marks = await chat.call('marks');
  await host.restart();

  const fork = new Chat(host, host.session(forked.sessionId));
  expect(await chat.call('marks')).toEqual(marks);
  expect(await chat.call('marks', { sessionId: childId })).toEqual(marks);
  const inChild = { ...(await chat.find('B2')), sessionId: childId };
  expect(await chat.call('inspect', inChild)).toMatchObject({ text: 'B2', cannotRegenerate: 'read-only' });
  await expectRefusal(chat, 'regenerate', inChild, 'read-only');

  expect(await fork.shown()).toEqual(['Q1', 'edited', 'Q2', 'B2']);
  expect(await fork.resend('regenerate', await fork.find('B2'))).toEqual(['Q1', 'edit:edited', '…', 'Q2']);
  expect(await fork.call('versions', await fork.find('Q2'))).toHaveLength(3);
  expect(await chat.shown()).toEqual(['Q1', 'edited', 'Q2', 'B2', 'Q3', 'A3']);
  expect(host.journal.unhandled).toEqual([]);
});
