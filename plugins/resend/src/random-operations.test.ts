import { execFileSync } from 'node:child_process';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { expect, test } from 'dsh-plugin-kit/vitest';
import * as fc from 'fast-check';
import { Chat } from './test-support/chat.ts';

// The full run is DSH_KIT_RESEND_OPERATIONS=200.
const OPERATIONS = Number(process.env.DSH_KIT_RESEND_OPERATIONS ?? 30);
const SEED = Number(process.env.DSH_KIT_PROPERTY_SEED ?? 7);
const CLI = join(dirname(createRequire(import.meta.url).resolve('dsh-plugin-kit/package.json')), 'bin', 'dsh-kit.js');

const RESENDS = ['regenerate', 'regenerateFromPrompt', 'editAndResend'] as const;
const operation = fc.record({
  name: fc.constantFrom(
    'prompt',
    'prompt',
    'promptWithTool',
    'failAndRetry',
    'editReply',
    'revertReply',
    ...RESENDS,
    ...RESENDS,
  ),
  round: fc.nat(),
  later: fc.constantFrom('keep', 'keep', 'drop'),
  trouble: fc.constantFrom('none', 'none', 'none', 'none', 'doubleClick', 'queued', 'restart', 'kill'),
  killAfterMs: fc.noBias(fc.integer({ min: 0, max: 40 })),
});
type Operation = typeof operation extends fc.Arbitrary<infer Value> ? Value : never;

/** Does things to a conversation, and keeps its own account of what the model should then see. */
class User {
  readonly chat: Chat;
  rounds: { prompt: string; reply: string; change?: string }[] = [];
  #texts = 0;
  #lastReply = '';

  constructor(chat: Chat) {
    this.chat = chat;
    chat.host.model.fallback = () => ({ text: (this.#lastReply = this.#newText('A')) });
  }

  async perform(next: Operation) {
    const { chat } = this;
    if (next.trouble === 'restart') await chat.host.restart();
    const round = this.rounds[next.round % this.rounds.length];
    if (!round || next.name.startsWith('prompt') || next.name === 'failAndRetry') return this.#prompt(next.name);
    if (next.name === 'editReply' || next.name === 'revertReply') {
      const text = this.#newText('E');
      await chat.call(next.name, { ...(await chat.find(round.reply)), text });
      round.change = next.name === 'editReply' ? `edit:${text}` : round.change && `revert:${round.reply}`;
      if (next.trouble === 'kill') await chat.host.restart({ kill: true });
      return;
    }

    const prompt = next.name === 'editAndResend' ? this.#newText('Q') : round.prompt;
    const target = await chat.find(next.name === 'regenerate' ? round.reply : round.prompt);
    const body = { ...target, later: next.later, text: prompt };
    if (next.trouble === 'queued') return this.#resendWhileBusy(next, body, round);
    if (!(await this.#resend(next, body))) return;
    this.#remove(round, next.later);
    this.#expectAnswerTo(prompt);
  }

  /** What a request should hold before its new prompt. */
  get context() {
    return this.rounds.flatMap(({ prompt, reply, change }) => [prompt, change ?? reply]);
  }

  async #prompt(name: string) {
    const { session } = this.chat;
    const prompt = this.#newText('Q');
    if (name === 'promptWithTool') session.script({ toolCalls: [{ name: 'glob', arguments: { pattern: '*.none' } }] });
    if (name === 'failAndRetry') session.script({ fail: { status: 400 } });
    await session.prompt(prompt);
    if (name === 'failAndRetry') {
      await this.chat.call('retry');
      await session.waitForTurn();
    }
    this.#expectAnswerTo(prompt);
  }

  /** False if a kill came before the change. */
  async #resend({ name, trouble, killAfterMs }: Operation, body: object) {
    const { chat } = this;
    if (trouble !== 'kill') {
      const replies = await Promise.all((trouble === 'doubleClick' ? [1, 2] : [1]).map(() => chat.post(name, body)));
      expect(replies.filter(({ ok }) => ok)).toHaveLength(1);
      await chat.session.waitForTurn();
      return true;
    }

    await chat.host.settle();
    const answer = chat.post(name, body).catch(() => undefined);
    await setTimeout(killAfterMs);
    await chat.host.restart({ kill: true });
    const wasReplaced = !(await chat.call('inspect', body)).active;
    expect(wasReplaced || !(await answer)?.ok).toBe(true);
    if (!wasReplaced) return false;
    const retry = await chat.post('retry');
    expect([undefined, 'nothing-to-retry']).toContain(retry.error?.code);
    if (retry.ok) await chat.session.waitForTurn();
    return true;
  }

  /** Replaces from `round` on while another prompt is being answered and a third is queued. */
  async #resendWhileBusy({ name }: Operation, body: { text: string }, round: User['rounds'][number]) {
    const { chat } = this;
    const [queued, reply] = [this.#newText('Q'), this.#newText('A')];
    await chat.startStalledTurn(this.#newText('Q'));
    await chat.session.send(queued);
    chat.session.script({ text: reply });
    await chat.call(name, { ...body, later: 'drop' });
    for (let turn = 0; turn < 3; turn++) await chat.session.waitForTurn();
    this.#remove(round, 'drop');
    this.rounds.push({ prompt: body.text, reply });
    this.#expectAnswerTo(queued);
  }

  #remove(round: User['rounds'][number], later: string) {
    this.rounds.splice(this.rounds.indexOf(round), later === 'drop' ? Infinity : 1);
  }

  #expectAnswerTo(prompt: string) {
    const request = this.chat.lastRequest;
    expect(request.filter((text) => text !== '…')).toEqual([...this.context, prompt]);
    expect(request.join()).not.toContain('…,…');
    this.rounds.push({ prompt, reply: this.#lastReply });
  }

  #newText(kind: string) {
    return `${kind}${++this.#texts} ${'word '.repeat(100)}`;
  }
}

test(
  'loses no prompt to random operations, restarts and kills, and leaves a session that needs no plugin',
  async ({ host }) => {
    const chat = await Chat.start(host, 0);
    const user = new User(chat);
    const operations = await fc.sample(fc.noBias(operation), { seed: SEED, numRuns: OPERATIONS });
    expect(operations.map(({ trouble }) => trouble)).toEqual(expect.arrayContaining(['restart', 'kill', 'queued']));
    for (const next of operations) await user.perform(next);
    expect(await chat.shown()).toEqual(user.context.map((text) => text.replace(/^(edit|revert):/, '')));

    await host.restart({ remove: ['dsh-kit-resend'] });
    expect((await chat.nextRequest()).filter((text) => text !== '…')).toEqual([...user.context, 'next']);
    expect(await chat.compact()).toMatchObject({ kind: 'success' });
    expect((await chat.nextRequest())[0]).toContain('Summary.');
    expect(host.model.requests.filter(({ refusal }) => refusal)).toEqual([]);

    await host.stop();
    const check = [CLI, 'session', 'check', join(host.dshHome, 'sessions'), '--strict', '--json'];
    expect(JSON.parse(execFileSync(process.execPath, check, { encoding: 'utf8' }))).toMatchObject({
      ok: true,
      sessions: [{ findings: [] }],
    });
  },
  180_000 + OPERATIONS * 5000,
);
