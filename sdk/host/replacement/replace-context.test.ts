import { once } from 'node:events';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { type ScriptStep, type StartedHost, startHost } from '../../../contract-tests/testing.ts';
import { checkSessions } from '../../session/index.ts';
import { EDITOR_PLUGIN, LiveEditor, spoken } from './test-support/live-editor.ts';

let host: StartedHost;
beforeAll(async () => {
  host = await startHost({ plugins: [EDITOR_PLUGIN] });
});
afterAll(() => host.close());

const globCall = { toolCalls: [{ name: 'glob', arguments: { pattern: '*.none' } }] };

/** A session in which Q1 was answered with A1, and so on. */
async function chat(rounds: number) {
  const session = await host.createSession();
  for (let round = 1; round <= rounds; round++) {
    session.script({ text: `A${round}` });
    await session.prompt(`Q${round}`);
  }
  const editor = new LiveEditor(host, session);
  return { session, editor, ...(await editor.describe()) };
}

async function nextRequest({ session }: LiveEditor) {
  expect((await session.prompt('next')).outcome).toBe('completed');
  return spoken(session.requests.at(-1));
}

async function startStalledTurn(
  { session }: LiveEditor,
  prompt: string,
  reply: ScriptStep = { text: 'half', stall: true },
) {
  session.script(reply);
  await session.send(prompt);
  while (!spoken(session.requests.at(-1)).includes(prompt)) await once(host.model, 'request');
}

/** Holds the session's next turn after it took its prompt from the queue, and resolves once that is on disk. */
async function holdNextTurnBeforeItsPrompt(sessionId: string) {
  await host.evaluate((ctx, id) => {
    const held = Promise.withResolvers<void>();
    (globalThis as { held?: Promise<void> }).held = held.promise;
    const stop = ctx.on('agent/pre-step', async ({ agent, signal }: any, next: () => unknown) => {
      if (agent.id !== id) return next();
      stop();
      const aborted = new Promise((resolve) => signal.addEventListener('abort', resolve));
      await ctx.sessions.flush(agent.session);
      held.resolve();
      await aborted;
      return next();
    });
  }, sessionId);
  return () => host.evaluate(() => (globalThis as { held?: Promise<void> }).held);
}

it('says that a session does not exist, also where it would only have been woken', async () => {
  const editor = new LiveEditor(host, host.session('nobody'));
  expect(await editor.call('add', { content: 'x' })).toMatchObject({ code: 'session-not-found', written: 'nothing' });
});

describe('replaceContext', () => {
  it('writes a priced audit and a carrier that cites it, in the spelling of format 0', async () => {
    const { session, editor, rounds, surface } = await chat(3);
    const { value } = await editor.replace(rounds[1]!);

    const [audit, carrier] = (await session.history()).slice(-2).map(({ event }) => event);
    const [start, end] = surface.filter(({ text }) => /^[QA]2$/.test(text)).map(({ seq }) => seq);
    expect(audit).toMatchObject({
      type: 'compaction/prune',
      data: { shadowedRange: { start, end }, shadowedSeqs: [start, end], shadowedTokenCount: 18 },
    });
    expect(carrier).toMatchObject({
      surfaceOp: { op: 'replace', start, end },
      sourceEventSeqs: [audit!.seq, start, end],
    });
    expect(carrier!.data).toEqual({
      id: `dsh-kit.1.test.${value.id}`,
      role: 'user',
      content: [{ type: 'text', text: 'GONE' }],
      source: { kind: 'plugin', plugin: 'context-editor' },
    });
    expect(new Set(await editor.totals()).size).toBe(1);
    expect(await nextRequest(editor)).toEqual(['Q1', 'A1', 'GONE', 'Q3', 'A3', 'next']);
  });

  it('refuses unsound plans with nothing written', async () => {
    const { session, editor } = await chat(1);
    session.script(globCall, { text: 'A2' });
    await session.prompt('Q2');
    const { surface, rounds } = await editor.describe();
    const [call, result, reply] = surface.slice(-3).map(({ id }) => id);
    await editor.replace(rounds[0]!);
    const length = await editor.logLength();

    const missingImage = {
      attachmentId: `sha256:${'0'.repeat(64)}`,
      mediaType: 'image/png',
      bytes: 9,
      width: 1,
      height: 1,
    };
    const refusals: [object, string | RegExp][] = [
      [{ from: call }, 'splits-tool-call'],
      [{ from: result, to: reply }, 'splits-tool-call'],
      [{ from: reply, to: call }, 'bad-plan'],
      [rounds[0]!, 'span-not-on-surface'],
      [{ from: 'nobody' }, 'message-not-found'],
      [{ from: reply, content: ' \n' }, 'blank-content'],
      [{ from: reply, prompt: [] }, 'blank-content'],
      [{ from: reply, label: 'Not a label' }, 'bad-plan'],
      [{ from: reply, content: [{ type: 'tool-result', toolCallId: 'x', content: [] }] }, 'bad-plan'],
      [{ from: reply, content: [{ type: 'text', text: 'x', mine: true }] }, 'rule-violation'],
      [{ from: reply, prompt: [{ type: 'text', text: 'x', mine: true }] }, 'rule-violation'],
      [{ from: reply, prompt: [{ type: 'image', attachment: missingImage }] }, /attachment-missing|images-unsupported/],
      [{ from: reply, sessionId: 'nobody' }, 'session-not-found'],
    ];
    for (const [plan, code] of refusals) {
      expect(await editor.replace(plan), JSON.stringify(plan)).toEqual({
        code: expect.stringMatching(code),
        written: 'nothing',
        message: expect.stringMatching(/Nothing was written\.$/),
      });
    }
    expect(await editor.logLength()).toBe(length);
  });

  it('lets one of two plugins write when both try at once', async () => {
    const { session, editor, rounds } = await chat(2);
    await editor.call('support');
    const plans = rounds.map((round) => ({ ...round, sessionId: session.id, label: 'test', content: 'GONE' }));
    const outcomes = await host.evaluate(async (ctx, [first, second]) => {
      await ctx.get('twinEditor').support();
      return Promise.all([ctx.get('editor').replace(first), ctx.get('twinEditor').replace(second)]);
    }, plans);

    expect(outcomes.map(({ code }) => code)).toEqual([undefined, 'operation-in-progress']);
    expect(await nextRequest(editor)).toEqual(['GONE', 'Q2', 'A2', 'next']);
  });

  it('leaves a running turn alone unless it may stop it and the plan is sound', async () => {
    const { session, editor, rounds } = await chat(1);
    await startStalledTurn(editor, 'Q2');
    await session.send('queued');

    expect(await editor.replace(rounds[0]!)).toMatchObject({ code: 'agent-busy', written: 'nothing' });
    const unsound = { ...rounds[0], content: [{ type: 'text', text: 'x', mine: true }], whileRunning: 'stop' };
    expect(await editor.replace(unsound)).toMatchObject({ code: 'rule-violation' });
    expect((await editor.describe()).rounds.at(-1)!.outcome).toBe('running');

    session.script({ text: 'again' });
    await editor.replace({ ...rounds[0], prompt: 'Q1', whileRunning: 'stop' });
    const outcomes = [await session.waitForTurn(), await session.waitForTurn(), await session.waitForTurn()];
    expect(outcomes.map(({ outcome }) => outcome)).toEqual(['aborted', 'completed', 'completed']);
    expect(spoken(session.requests.at(-1)).filter((text) => text !== 'half')).toEqual([
      'GONE',
      'Q2',
      'Q1',
      'again',
      'queued',
    ]);
  });

  it("ends the turn in the log when it, or the user, stops it before the model's first byte", async () => {
    const { session, editor } = await chat(1);
    const endings = async () => (await session.history()).filter(({ event }) => event.type === 'turn/end').length;
    const lastRound = async () => (await editor.describe()).rounds.at(-1)!;

    await host.evaluate((ctx) => {
      const errors: string[] = ((globalThis as any).agentErrors = []);
      ctx.on('agent/error', ({ error }: any) => void errors.push(String(error)));
    });
    await startStalledTurn(editor, 'Q2', () => new Promise(() => {}));
    await editor.replace({ ...(await lastRound()), whileRunning: 'stop' });
    expect(await host.evaluate(() => (globalThis as any).agentErrors)).toEqual([]);
    expect(await endings()).toBe(2);

    await startStalledTurn(editor, 'Q3', () => new Promise(() => {}));
    await session.cancel();
    await host.evaluate((ctx, id) => ctx.agents.get(id).whenIdle(), session.id);
    // The host's own fault. Once a supported host no longer has it, `noteIdle` and `closing` can go.
    expect(await endings()).toBe(2);
    expect((await lastRound()).outcome).toBe('aborted');
    const branch = await editor.call('branch', { beforeSeq: await editor.logLength() });
    expect(await nextRequest(new LiveEditor(host, host.session(branch.value)))).toEqual([
      'Q1',
      'A1',
      'GONE',
      'Q3',
      'next',
    ]);

    await editor.replace(await lastRound());
    expect(await endings()).toBe(3);
    expect(await nextRequest(editor)).toEqual(['Q1', 'A1', 'GONE', 'GONE', 'next']);
    await host.settle();
    const reports = await checkSessions(join(host.dshHome, 'sessions'), { strict: true });
    expect(reports.flatMap(({ findings }) => findings)).toEqual([]);
  });

  it('keeps a prompt that the stopped turn had taken but not logged', async () => {
    const { session, editor, rounds } = await chat(1);
    const isHeld = await holdNextTurnBeforeItsPrompt(session.id);
    await session.send('taken');
    await isHeld();

    session.script({ text: 'again' });
    await editor.replace({ ...rounds[0], prompt: 'Q1', whileRunning: 'stop' });
    for (let turn = 0; turn < 3; turn++) await session.waitForTurn();
    expect(spoken(session.requests.at(-1))).toEqual(['GONE', 'Q1', 'again', 'taken']);
  });

  it('says what was written when the host fails half-way', async () => {
    const { session, editor, rounds } = await chat(2);
    const failOnce = (what: string) =>
      host.evaluate(
        (ctx, { id, what }) => {
          const live = ctx.sessions.get(id);
          if (what === 'flush') {
            const stop = ctx.on('session/flush', () => (stop(), Promise.reject(new Error('disk full'))));
            return;
          }
          live.append = (...event: any[]) => {
            if (event[0] !== what) return Object.getPrototypeOf(live).append.apply(live, event);
            delete live.append;
            throw new Error('refused');
          };
        },
        { id: session.id, what },
      );

    await failOnce('compaction/prune');
    expect(await editor.replace(rounds[0]!)).toMatchObject({ code: 'write-failed', written: 'nothing' });
    await failOnce('user/message');
    expect(await editor.replace({ ...rounds[0], prompt: 'never' })).toMatchObject({
      code: 'write-failed',
      written: 'bookkeeping',
    });
    await failOnce('flush');
    expect(await editor.replace(rounds[1]!)).toMatchObject({
      code: 'flush-failed',
      written: 'unsaved',
      message: expect.stringContaining('disk full'),
    });
    expect(await nextRequest(editor)).toEqual(['Q1', 'A1', 'GONE', 'next']);
    expect(new Set(await editor.totals()).size).toBe(1);
  });
});

describe('addMessage', () => {
  it('joins the next request, even before the first turn, or starts a turn of its own', async () => {
    const { session, editor } = await chat(0);
    const { value: id } = await editor.call('add', { content: 'note' });
    expect(session.requests).toEqual([]);
    session.script({ text: 'A1' });
    expect(await nextRequest(editor)).toEqual(['note', 'next']);
    expect((await session.history()).map(({ event }) => event.data)).toContainEqual(
      expect.objectContaining({ id, source: { kind: 'plugin', plugin: 'context-editor' } }),
    );

    await editor.call('add', { content: 'wake up', startTurn: true });
    await session.waitForTurn();
    expect(spoken(session.requests.at(-1))).toEqual(['note', 'next', 'A1', 'wake up']);
    expect(await editor.call('add', { content: '' })).toMatchObject({ code: 'blank-content' });
    expect(await editor.call('add', { content: [{ type: 'text', text: 'x', mine: 1 }] })).toMatchObject({
      code: 'rule-violation',
    });
  });
});

describe('branchSession', () => {
  it('opens the conversation as it stood before a mark, with its tools, and outlives the plugin', async () => {
    const { session, editor, rounds } = await chat(2);
    await editor.replace({ ...rounds[1], prompt: 'other' });
    await session.waitForTurn();
    const [mark] = (await editor.describe()).marks;
    const { value: branchId } = await editor.call('branch', { beforeSeq: mark!.firstSeq });
    expect(await editor.call('branch', { beforeSeq: mark!.firstSeq - 2 })).toMatchObject({ code: 'bad-plan' });

    await host.disable('context-editor');
    const branch = host.session(branchId);
    expect(await nextRequest(new LiveEditor(host, branch))).toEqual(['Q1', 'A1', 'Q2', 'A2', 'next']);
    expect(branch.requests[0]!.tools).toEqual(session.requests[0]!.tools);
    expect(branch.requests[0]!.system).toEqual(session.requests[0]!.system);
    expect(await host.evaluate((ctx) => ctx.workspaceRegistry.list()[0].sessionIds)).toContain(branchId);
    await host.enable('context-editor');
  });
});

describe('after a kill', () => {
  const isLive = (id: string) => host.evaluate((ctx, id) => ctx.sessions.get(id) !== undefined, id);
  let cold: Awaited<ReturnType<typeof chat>>;
  let taken: typeof cold;
  let queued: typeof cold;

  beforeAll(async () => {
    [cold, taken, queued] = [await chat(2), await chat(1), await chat(1)];
    await host.settle();
    const isHeld = await holdNextTurnBeforeItsPrompt(taken.session.id);
    await taken.editor.replace({ ...taken.rounds[0], prompt: 'again' });
    await isHeld();

    // The flush of this replacement reaches the disk and then never returns, so its turn cannot start.
    await host.evaluate(
      (ctx, plan) =>
        new Promise<void>((saved) => {
          const stop = ctx.on('session/flush', (session: object) => {
            stop();
            return Promise.resolve()
              .then(() => ctx.sessions.flush(session))
              .then(() => new Promise(() => saved()));
          });
          void ctx.get('editor').replace(plan);
        }),
      { ...queued.rounds[0], sessionId: queued.session.id, label: 'test', content: 'GONE', prompt: 'again' },
    );
    await host.restart({ kill: true });
  });

  it('reads and refuses without waking a session, and wakes it to write', async () => {
    const { session, editor, rounds } = cold;
    expect((await editor.describe()).rounds).toEqual(rounds);
    expect(await editor.replace({ from: 'nobody' })).toMatchObject({ code: 'message-not-found' });
    expect(await isLive(session.id)).toBe(false);

    await editor.replace({ ...rounds[1], prompt: 'again' });
    await session.waitForTurn();
    expect(spoken(session.requests.at(-1))).toEqual(['Q1', 'A1', 'GONE', 'again']);
    expect(session.requests.at(-1)!.tools).toEqual(session.requests[0]!.tools);
  });

  it('still has a prompt that was saved with its replacement', async () => {
    const { session, editor } = queued;
    const { unsent, marks } = await editor.describe();
    expect(unsent).toEqual({ id: marks[0]!.id, state: 'queued' });

    await editor.call('sendUnsent', { messageId: unsent!.id });
    await session.waitForTurn();
    expect(spoken(session.requests.at(-1))).toEqual(['GONE', 'again']);
    expect((await editor.describe()).marks[0]!.prompt).toBe(unsent!.id);
    expect(await editor.call('sendUnsent', { messageId: unsent!.id })).toMatchObject({ code: 'message-not-found' });
  });

  it('puts back, once, a prompt that its turn had taken', async () => {
    const { session, editor } = taken;
    expect((await editor.describe()).unsent).toMatchObject({ state: 'interrupted' });

    session.script({ text: 'answer' });
    await session.send('next');
    await session.waitForTurn();
    await session.waitForTurn();
    expect(spoken(session.requests.at(-1))).toEqual(['GONE', 'again', 'answer', 'next']);
    expect(host.journal.unhandled).toEqual([]);
  });
});
