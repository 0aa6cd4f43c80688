import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { SessionRules } from '../../contracts/index.ts';
import { WAIT_LIMIT_MS } from './ask-host.ts';
import { addMessage, branchSession, contextSupport, getConversation, replaceContext } from './index.ts';
import type { ReplacementPlan, ReplacementRequest } from './index.ts';
import { standInHost } from './test-support/stand-in-host.ts';

type StandIn = ReturnType<typeof standInHost>;

function replace({ ctx }: StandIn, plan: Partial<ReplacementPlan> = {}, request: Partial<ReplacementRequest> = {}) {
  const whole = { from: 'Q1', to: 'A1', label: 'test', content: 'GONE', ...plan };
  return replaceContext(ctx, { sessionId: 's', plugin: 'mine', plan: () => whole, ...request });
}

async function expectRefusal(host: StandIn, attempt: () => Promise<unknown>, code: string, words = '') {
  const { seq } = host.session;
  await expect(attempt()).rejects.toMatchObject({ code, written: 'nothing', message: expect.stringContaining(words) });
  expect(host.session.seq).toBe(seq);
}

function findingsIn({ session }: StandIn) {
  const rules = new SessionRules(session.header);
  return [...session.snapshotEvents().flatMap((event) => rules.accept(event)), ...rules.finish()];
}

const image = {
  type: 'image',
  attachment: { attachmentId: 'a', mediaType: 'image/png', bytes: 1, width: 1, height: 1 },
};
const file = (name: string) => ({ type: 'file', attachment: { attachmentId: 'f', name, bytes: 1 } });

describe.each([
  { format: 2, keys: ['start', 'end'], source: { kind: 'plugin', plugin: 'mine' }, state: [] },
  { format: 3, keys: ['startSeq', 'endSeq'], source: { kind: 'plugin', plugin: 'mine' }, state: ['system'] },
  { format: 4, keys: ['startSeq', 'endSeq'], source: { kind: 'plugin:mine' }, state: ['system', 'developer'] },
])('on a stand-in for format $format', ({ format, keys, source, state }) => {
  it('wakes the session and writes prompt, audit and carrier in its spelling, priced in heuristic tokens', async () => {
    const host = standInHost(format);
    const replacement = await replace(host, { prompt: 'again' });

    const [splice, audit, carrier] = host.session.snapshotEvents().slice(-3);
    const { start, end } = audit!.data.shadowedRange;
    expect(splice!.data.inserted).toMatchObject([
      { id: replacement!.id, source: { kind: 'user', clientTimeZone: 'Asia/Shanghai' } },
    ]);
    expect(audit!.data.shadowedTokenCount).toBe(18);
    expect(carrier!.surfaceOp).toEqual({ op: 'replace', [keys[0]!]: start, [keys[1]!]: end });
    expect(carrier!.data.source).toEqual(source);
    expect(host.services.sessions.flushedSeq).toBe(host.session.seq);
    expect(findingsIn(host)).toEqual([]);
  });

  it('goes around system and developer messages, as one mark', async () => {
    const host = standInHost(format);
    await replace(host, { from: format < 3 ? 'Q1' : 'head', to: 'B2' });

    const conversation = await getConversation(host.ctx, 's');
    const expected = state.length === 0 ? ['carrier'] : ['head', 'carrier', ...state, 'carrier'];
    expect(conversation.surface.map(({ kind, id }) => (kind === 'carrier' ? kind : id))).toEqual(expected);
    expect(conversation.marks.map(({ plugin, replaced }) => [plugin, replaced.map(({ id }) => id)])).toEqual([
      ['mine', ['Q1', 'A1', 'Q2', 'A2', 'B2']],
    ]);
    expect(conversation.entry('B2')!.replacedBy!.standsFor).toBeUndefined();
    expect(findingsIn(host)).toEqual([]);
  });

  it('adds a message with its source', async () => {
    const host = standInHost(format);
    const id = await addMessage(host.ctx, { sessionId: 's', plugin: 'mine', content: 'note' });
    expect(host.session.snapshotEvents().at(-1)!.data).toMatchObject({
      target: 'next-step',
      inserted: [{ id, source }],
    });
    expect(findingsIn(host)).toEqual([]);
  });
});

describe('on a stand-in for format 4', () => {
  it('uses one batch where the host has batches', async () => {
    const batched = standInHost(4, { hasBatchAppend: true });
    await replace(batched, { to: 'B2' });
    expect(batched.session.appends.at(-1)).toBe(4);
    expect(findingsIn(batched)).toEqual([]);
  });

  it('mends half an emoji, and leaves all other text exact', async () => {
    const host = standInHost(4);
    await replace(host, { content: '\uFEFF 好\r\n😀😀'.slice(0, -1) });
    expect(host.session.snapshotEvents().at(-1)!.data.content).toEqual([
      { type: 'text', text: '\uFEFF 好\r\n😀\uFFFD' },
    ]);
  });

  it('never replaces a system message', async () => {
    const host = standInHost(4);
    await expectRefusal(host, () => replace(host, { from: 'head', to: 'head' }), 'bad-plan', 'System');
    expect(host.services.sessionController.resolveAgent).not.toHaveBeenCalled();
  });

  it("heeds the host's row and history validators", async () => {
    const host = standInHost(4);
    const refuse = () => {
      throw new Error('not in this release');
    };
    host.storage.releasedV4SessionFormatCodec.encodeEvent.mockImplementationOnce(refuse);
    await expectRefusal(host, () => replace(host), 'rule-violation', 'not in this release');
    host.storage.assertReleasedV4Relationships.mockImplementationOnce(refuse);
    await expectRefusal(host, () => replace(host), 'rule-violation', 'not in this release');

    await replace(host);
    const [log] = host.storage.assertReleasedV4Relationships.mock.lastCall!;
    const timeless = host.session.snapshotEvents().map((event) => ({ ...event, time: expect.any(Number) }));
    expect(log).toEqual({ header: host.session.header, inheritedEventCount: 0, events: timeless });
  });

  it('checks images against the model that was picked last, and that files exist', async () => {
    const host = standInHost(4);
    await expectRefusal(host, () => replace(host, { prompt: [image] }), 'images-unsupported', 'logged-model');
    await expectRefusal(host, () => replace(host, { prompt: [file('gone.pdf')] }), 'attachment-missing', 'gone.pdf');
    host.services.sessionProjections.stateOf.mockReturnValue({ pending: { provider: 'p', model: 'picked-model' } });
    await replace(host, { prompt: [image, file('here.pdf')] });
    expect(host.agent.inbox.nextTurn[0].content).toEqual([image, file('here.pdf')]);
  });

  it('plans again after an await, and stops if the host closed the session or the caller gave up', async () => {
    const host = standInHost(4);
    host.services.sessionProjections.stateOf.mockReturnValue({ pending: { provider: 'p', model: 'picked-model' } });
    const during = (act: () => unknown) =>
      host.services.attachments.readImage.mockImplementationOnce(async () => act());

    const caller = new AbortController();
    during(() => caller.abort());
    await expectRefusal(host, () => replace(host, { prompt: [image] }, { signal: caller.signal }), 'cancelled');

    const prompt: any[] = [image];
    during(() => prompt.push(file('gone.pdf')));
    await expectRefusal(host, () => replace(host, { prompt }), 'session-changed');

    during(() => vi.spyOn(host.services.agents, 'get').mockReturnValueOnce(undefined));
    await expectRefusal(host, () => replace(host, { prompt: [image] }), 'agent-unavailable');

    during(() => replace(host));
    await expect(replace(host, { prompt: [image] })).rejects.toMatchObject({ code: 'span-not-on-surface' });
  });

  it('gives up on a turn that does not stop and on a flush that does not end', async () => {
    const host = standInHost(4);
    await contextSupport(host.ctx);
    vi.useFakeTimers();
    onTestFinished(() => void vi.useRealTimers());
    const afterTheLimit = async (attempt: Promise<unknown>) => {
      const failure = attempt.catch((error) => error);
      await vi.advanceTimersByTimeAsync(WAIT_LIMIT_MS);
      return failure;
    };

    host.agent.status = 'running';
    expect(await afterTheLimit(replace(host, {}, { whileRunning: 'stop' }))).toMatchObject({
      code: 'host-timeout',
      written: 'nothing',
    });
    expect(host.agent.cancel).toHaveBeenCalledWith({ kind: 'user' }, { keepInbox: true });

    host.agent.status = 'idle';
    host.services.sessions.flush = () => new Promise(() => {});
    expect(await afterTheLimit(replace(host))).toMatchObject({ code: 'flush-failed', written: 'unsaved' });
  });

  it("passes on the host's reason for not opening a session", async () => {
    const host = standInHost(4);
    await expectRefusal(host, () => replace(host, {}, { sessionId: 'other' }), 'session-not-found');
    host.services.sessionController.resolveAgent.mockResolvedValue({ error: new Error('another process owns it') });
    await expectRefusal(host, () => replace(host), 'agent-unavailable', 'another process owns it');
    expect(host.services.sessionController.resolveAgent.mock.calls).toEqual([['s']]);
  });
});

describe('branchSession on stand-ins', () => {
  const afterFirstTurn = ({ session }: StandIn) =>
    session.snapshotEvents().find(({ type }) => type === 'turn/end')!.seq + 1;

  it("uses the host's exact fork in format 4", async () => {
    const host = standInHost(4);
    const beforeSeq = afterFirstTurn(host);
    expect(await branchSession(host.ctx, { sessionId: 's', beforeSeq })).toBe('forked');
    expect(host.services.sessionController.fork).toHaveBeenCalledWith({ sessionId: 's', atSeq: beforeSeq - 1 });
  });

  it('seeds the branch itself in format 3, whose fork runs on to the next turn', async () => {
    const host = standInHost(3);
    const beforeSeq = afterFirstTurn(host);
    const sessionId = await branchSession(host.ctx, { sessionId: 's', beforeSeq });
    expect(host.services.agents.create).toHaveBeenCalledWith({
      sessionId,
      seed: host.session.snapshotEvents().slice(0, beforeSeq),
      inheritedEventCount: beforeSeq,
      meta: { cwd: '/project', parentSession: 's', isSeeded: true },
    });
    expect(host.services.sessionController.resolveAgent).toHaveBeenCalledWith(sessionId);
  });
});

describe('failing closed', () => {
  const note = { id: 'twice', role: 'user', content: [{ type: 'text', text: 'note' }], source: { kind: 'plugin:x' } };

  it('refuses an id that another plugin gave to two messages', async () => {
    const host = standInHost(4);
    for (const message of [note, note]) host.session.append('user/message', message, { surfaceOp: 'append' });
    await expect(replace(host, { from: 'twice', to: 'twice' })).rejects.toThrow(
      /Several messages.*Nothing was written/,
    );
  });

  it("names another plugin's malformed event, each time it is asked", async () => {
    const host = standInHost(4);
    await host.services.sessionController.resolveAgent('s');
    await getConversation(host.ctx, 's');
    host.session.append('user/message', { ...note, source: undefined }, { surfaceOp: 'append' });
    const words = `Event ${host.session.seq - 1} of the session is malformed`;
    await expect(getConversation(host.ctx, 's')).rejects.toThrow(words);
    await expect(getConversation(host.ctx, 's')).rejects.toThrow(words);
  });

  it('refuses an async plan, and contains its rejection', async () => {
    const host = standInHost(4);
    const plan = () => Promise.reject(new Error('late'));
    await expect(replace(host, {}, { plan })).rejects.toThrow('must not be async');
  });

  it.each([
    ['a format it does not know', () => standInHost(5), 'unknown-format', 'format 5', 5],
    [
      'a host without its storage validators',
      () => standInHost(4, { hasStorage: false }),
      'host-unsupported',
      'v3-to-v4',
      4,
    ],
    [
      'a session package that is not the running one',
      () => standInHost(4, { runsAnotherCopy: true }),
      'host-unsupported',
      'dsh-session',
      undefined,
    ],
  ])('refuses %s, and says why', async (_name, start, code, words, format) => {
    const host = start();
    await expectRefusal(host, () => replace(host), code, words);
    await expectRefusal(
      host,
      () => addMessage(host.ctx, { sessionId: 's', plugin: 'mine', content: 'x' }),
      code,
      words,
    );
    expect(await contextSupport(host.ctx)).toMatchObject({ format, refusal: { code } });
    expect(host.services.sessionController.resolveAgent).not.toHaveBeenCalled();
  });

  it('refuses without a working meter', async () => {
    const host = standInHost(4);
    host.services.tokenMeter.measure = () => {
      throw new Error('no matching step/start event');
    };
    await expectRefusal(host, () => replace(host), 'host-failed', 'token meter');
    delete host.services.tokenMeter;
    await expect(replace(host)).rejects.toThrow('not running its tokenMeter service. Nothing was written.');
  });
});
