import { describe, expect, it } from 'vitest';
import { Conversation, latestEdit, parseMarkId } from './index.ts';

const UUID = '7c9e6679-7425-40de-944b-e07fc1f90ae7';

/** Builds a format 4 log, naming each message by its id. */
function log(header = {}) {
  const conversation = new Conversation({ version: 4, ...header });
  const event = (type: string, data: object, rest = {}) =>
    conversation.accept({ type, seq: conversation.seq, time: 0, data, ...rest });
  const message = (id: string, kind: string, role = 'user') => ({
    id,
    role,
    content: [{ type: 'text', text: id }],
    source: { kind },
  });
  const append = { surfaceOp: 'append' };
  return {
    conversation,
    event,
    message,
    start: () => event('turn/start', { turn: 1 }),
    end: (kind = 'completed') => event('turn/end', { turn: 1, reason: { kind } }),
    user: (id: string, kind = 'user') => event('user/message', message(id, kind), append),
    reply: (id: string) => event('assistant/message', { message: message(id, 'model', 'assistant') }, append),
    replace: (id: string, from: string, to = from, kind = 'plugin:mine') => {
      const surfaceOp = { op: 'replace', startSeq: conversation.entry(from)!.seq, endSeq: conversation.entry(to)!.seq };
      event('user/message', message(id, kind), { surfaceOp });
    },
    queue: (queued: object) => event('agent/inbox/spliced', { target: 'next-turn', start: 0, inserted: [queued] }),
    take: (rest = {}) =>
      event('agent/inbox/spliced', { target: 'next-turn', start: 0, removedCount: 1, inserted: [], ...rest }),
    rounds: () =>
      conversation.rounds().map(({ entries, outcome }) => `${entries.map(({ id }) => id).join(' ')}: ${outcome}`),
  };
}

describe('rounds', () => {
  it('keeps context with the turn that it was injected in, and starts a round at each prompt', () => {
    const { start, end, user, reply, rounds } = log();
    start();
    user('Q1');
    user('its-context', 'runtime-context');
    end('error');
    start();
    user('lead-in', 'plan-mode');
    user('Q2');
    reply('A2');
    user('steering');
    reply('B2');
    expect(rounds()).toEqual(['Q1 its-context: error', 'Q2 A2: steered', 'steering B2: running']);

    end();
    start();
    user('report', 'subagent-report');
    reply('C2');
    end('max-tokens');
    expect(rounds().at(-1)).toBe('steering B2 report C2: max-tokens');
  });

  it('follows a reply through its edits, and gives no round to what a compaction cut from its prompt', () => {
    const { conversation, start, end, user, reply, replace, rounds } = log();
    for (const round of [1, 2]) {
      start();
      user(`Q${round}`);
      reply(`A${round}`);
      end();
    }
    replace('edit', 'A1');
    replace('edit-again', 'edit');
    expect(rounds()).toEqual(['Q1 edit-again: completed', 'Q2 A2: completed']);
    expect(latestEdit(conversation.entry('A1')!)).toMatchObject({ id: 'edit-again', standsFor: { id: 'A1' } });

    replace('summary', 'Q2', 'Q2', 'compact-checkpoint');
    expect(rounds()).toEqual(['Q1 edit-again: completed']);
    expect(conversation.marks.map(({ plugin }) => plugin)).toEqual(['mine', 'mine', undefined]);
  });
});

describe('the queue', () => {
  it('remembers a prompt as it was submitted', () => {
    const { conversation, message, queue, start, take, user } = log();
    const content = [{ type: 'text', text: '@[other](dsh-session:1)' }];
    queue({ ...message('Q', 'user'), content });
    start();
    take();
    user('Q');
    expect(conversation.entry('Q')!.submitted).toEqual(content);
  });

  it.each([
    ['interrupted', {}, 'interrupted'],
    ['error', {}, 'error'],
    ['completed', {}, undefined],
    ['aborted', { outcome: 'canceled' }, undefined],
  ])('after a turn that ends as %s with the removal %j, the unsent prompt is %s', (outcome, removal, state) => {
    const { conversation, message, queue, start, take, end } = log();
    queue(message('Q', 'user'));
    start();
    take(removal);
    expect(conversation.unsentPrompt).toBeUndefined();
    end(outcome);
    expect(conversation.unsentPrompt?.state).toBe(state);
  });

  it("does not take the parent's queue into a format 0 fork", () => {
    const unsentWith = (header: object) => {
      const { conversation, message, queue, user, replace } = log(header);
      user('Q');
      queue(message(UUID, 'user'));
      replace(`dsh-kit.1.regenerate.${UUID}`, 'Q');
      return conversation.unsentPrompt?.state;
    };
    expect(unsentWith({})).toBe('queued');
    expect(unsentWith({ seedLength: 3 })).toBeUndefined();
  });
});

// These ids are in users' logs: this table only ever grows.
it.each([
  [`dsh-kit.1.edit-reply.${UUID}`, { changeId: UUID, label: 'edit-reply' }],
  [`dsh-kit.1.regenerate.${UUID}.2`, { changeId: UUID, label: 'regenerate' }],
  ['resend-marker-20', { changeId: 'resend-marker-20', label: 'regenerate', plugin: 'dsh-resend' }],
  [
    'resend-marker-edit-reply-9-20',
    { changeId: 'resend-marker-edit-reply-9-20', label: 'edit-reply', plugin: 'dsh-resend' },
  ],
  [`dsh-kit.2.regenerate.${UUID}`, undefined],
  [UUID, undefined],
])('reads the id %s', (id, expected) => {
  expect(parseMarkId(id)).toEqual(expected);
});
