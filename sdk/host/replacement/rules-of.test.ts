import { expect, test } from 'vitest';
import { SessionRules } from '../../contracts/index.ts';
import { LogBuilder } from '../../contracts/test-support/log-builder.ts';
import { rulesOf } from './rules-of.ts';

test('taking runs of deltas at once leaves the rules as taking each event does, wherever it pauses', () => {
  const log = new LogBuilder(0).round({ deltas: 5, tool: {} }).round({ deltas: 4 });
  const drafts = log.events.map((_, seq) => ({
    type: 'user/message',
    data: log.first('user/message').data,
    surfaceOp: 'append',
    sourceEventSeqs: [seq],
  }));
  const stateOf = (rules) => [
    rules.seq,
    rules.surface(),
    rules.finish(),
    drafts.map((draft) => rules.preview([draft])),
  ];
  const oneByOne = new SessionRules(log.header);
  for (const event of log.events) oneByOne.accept(event);
  expect(JSON.stringify(stateOf(oneByOne))).toContain('which is an assistant/chunk');

  const knownTypes = new Set(log.events.map(({ type }) => type));
  for (let pause = 0; pause < log.events.length; pause++) {
    const session = { header: log.header, seq: pause, events: log.events.slice(0, pause) };
    rulesOf(session, knownTypes);
    Object.assign(session, { seq: log.events.length, events: log.events });
    expect(stateOf(rulesOf(session, knownTypes))).toEqual(stateOf(oneByOne));
  }
});
