import type { EventRule } from '../rules/finding.ts';
import { LogBuilder } from './log-builder.ts';

export const FORMATS = [0, 1, 2, 3, 4];

export function inject(log: LogBuilder, changes: object) {
  const message = { ...log.message('user', 'note', log.pluginSource('tidy')), ...changes };
  return log.add('user/message', message, { surfaceOp: 'append' });
}

export const lastRound = (log: LogBuilder) => log.messageSeqs().slice(-2);
const replaceLast = (log: LogBuilder) => log.replace(lastRound(log));

function rewriteResult(log: LogBuilder) {
  const original = log.first('tool/result');
  const { carrier } = log.replace([original.seq]);
  return Object.assign(carrier, { type: 'tool/result', data: structuredClone(original.data) });
}

type Verdict = 'host' | 'model' | 'risk' | number | undefined;
const always = (verdict: Verdict): Verdict[] => FORMATS.map(() => verdict);
/** Relationships are checked at the end of a migration, and on every load from format 4. */
export const RELATIONSHIP: Verdict[] = [2, 2, 3, 4, 'host'];
const _ = undefined;

/** Each fault, its rule, and who refuses it in formats 0 to 4. */
export const FAULTS: [fault: string, rule: EventRule, verdicts: Verdict[], damage: (log: LogBuilder) => unknown][] = [
  [
    'an extra envelope key',
    'event/envelope',
    always('host'),
    (log) => log.add('plan/mode', { active: true }, { by: 'me' }),
  ],
  ['a seq gap', 'event/envelope', always('host'), (log) => log.add('plan/mode', { active: true }, { seq: 999 })],
  ['a custom type', 'event/type', ['host', 'host', 'host', 'host', 'risk'], (log) => log.add('my/state', {})],
  ['an ignorable custom type', 'event/type', [1, 2, 3, _, _], (log) => log.add('my/state', {}, { ignorable: true })],
  ['a retired type', 'event/type', always('host'), (log) => log.add('mode/set', {})],
  ['an extra message key', 'event/payload', [1, 2, 3, _, _], (log) => inject(log, { mine: 1 })],
  [
    'an extra source key',
    'event/payload',
    [1, 2, 3, _, _],
    (log) => inject(log, { source: { kind: 'user', mine: 1 } }),
  ],
  [
    'a system prompt in the header',
    'event/payload',
    [_, _, _, 'host', 'host'],
    (log) => (log.first('request/header').data.header.system = 'x'),
  ],
  [
    'an old descriptor',
    'event/subagent-version',
    [1, 2, 3, _, _],
    (log) => log.add('subagent/descriptor', { version: 2, mode: 'one-shot', provider: 'p' }),
  ],
  ['a null payload', 'event/value', always('host'), (log) => log.add('permission/preset', null)],
  [
    'a prompt appended twice',
    'message/repeated-id',
    always('risk'),
    (log) => inject(log, { id: log.first('user/message').data.id }),
  ],
  [
    'a request without a model',
    'event/value',
    always('host'),
    (log) => delete log.first('request/header').data.header.config.model,
  ],
  ['a message without an id', 'message/identity', always('host'), (log) => inject(log, { id: '' })],
  ['a message in the wrong role', 'message/identity', always('host'), (log) => inject(log, { role: 'assistant' })],
  ['string content', 'message/identity', always('host'), (log) => inject(log, { content: 'hi' })],
  [
    'an error on a successful result',
    'message/identity',
    [3, 3, 3, 'host', 'host'],
    (log) => (log.first('tool/result').data.error = { name: 'E', code: 'E' }),
  ],
  ['a custom source kind', 'message/source', [3, 3, 3, _, _], (log) => inject(log, { source: { kind: 'plugin:x' } })],
  [
    'the bare plugin kind',
    'message/source',
    [_, _, _, _, 'host'],
    (log) => inject(log, { source: { kind: 'plugin', plugin: 'x' } }),
  ],
  ['a custom block', 'message/content', [3, 3, 3, _, _], (log) => inject(log, { content: [{ type: 'chart' }] })],
  [
    'a text block without text',
    'message/content',
    always('host'),
    (log) => inject(log, { content: [{ type: 'text' }] }),
  ],
  [
    'a result block in a prompt',
    'message/content',
    [4, 4, 4, 4, 'host'],
    (log) => inject(log, { content: [{ type: 'tool-result', toolCallId: 'c', content: [] }] }),
  ],
  ['a message without surfaceOp', 'surface/operation', always('host'), (log) => delete inject(log, {}).surfaceOp],
  [
    'surfaceOp on a log-only event',
    'surface/operation',
    always('host'),
    (log) => log.add('plan/mode', { active: true }, { surfaceOp: 'append' }),
  ],
  [
    "another format's spelling",
    'surface/operation',
    always('host'),
    (log) => (replaceLast(log).carrier.surfaceOp = new LogBuilder(log.format < 3 ? 4 : 0).replaceOp(1, 1)),
  ],
  ['a shadowed endpoint', 'surface/range', always('host'), (log) => (inject(log, {}).surfaceOp = log.replaceOp(0, 0))],
  [
    'a reversed range',
    'surface/range',
    always('host'),
    (log) =>
      (inject(log, {}).surfaceOp = log.replaceOp(log.last('assistant/message').seq, log.first('user/message').seq)),
  ],
  ['an uncited node', 'surface/citations', always('host'), (log) => replaceLast(log).carrier.sourceEventSeqs.pop()],
  [
    'a repeated citation',
    'surface/citations',
    always('host'),
    (log) => replaceLast(log).carrier.sourceEventSeqs.push(0, 0),
  ],
  [
    'a cited chunk',
    'surface/citations',
    [2, 2, _, _, _],
    (log) =>
      replaceLast(log).carrier.sourceEventSeqs.push(log.last('assistant/message').seq - (log.format < 2 ? 1 : 2)),
  ],
  ['a rewrite outside a turn', 'surface/result-rewrite', RELATIONSHIP, rewriteResult],
  [
    'a rewrite of more than content',
    'surface/result-rewrite',
    always('host'),
    (log) => (rewriteResult(log.ask()).data.meta = {}),
  ],
  ['a rewrite inside a turn', 'surface/result-rewrite', always(_), (log) => rewriteResult(log.ask())],
  [
    'a replaced call without its result',
    'surface/tool-pairing',
    always('model'),
    (log) => log.replace([log.first('assistant/message').seq]),
  ],
  [
    'a replaced result without its call',
    'surface/tool-pairing',
    always('model'),
    (log) => log.replace([log.first('tool/result').seq]),
  ],
  ['a message between call and result', 'surface/tool-pairing', always('model'), (log) => inject(log.ask().call(), {})],
  ['a replaced call that is running', 'surface/tool-pairing', always('model'), (log) => replaceLast(log.ask().call())],
  [
    'a message with no content',
    'surface/empty-message',
    ['model', 'model', 'model', 'model', 'risk'],
    (log) => inject(log, { content: [] }),
  ],
  [
    'a message of white space',
    'surface/empty-message',
    ['model', 'model', 'model', 'model', 'risk'],
    (log) => inject(log, { content: [{ type: 'text', text: ' \n' }] }),
  ],
  ['an audit that skips a node', 'audit/span', RELATIONSHIP, (log) => replaceLast(log).audit.data.shadowedSeqs.pop()],
  ['an audit without a range', 'audit/span', always('host'), (log) => log.add('compaction/prune', {})],
  [
    'an underpriced audit',
    'audit/price',
    ['risk', 'risk', _, _, _],
    (log) => (replaceLast(log).audit.data.shadowedTokenCount = 0),
  ],
  [
    'a carrier with no audit',
    'audit/carrier',
    always('risk'),
    (log) => Object.assign(replaceLast(log).audit, { type: 'plan/mode', data: { active: true } }),
  ],
  [
    'a carrier after another audit',
    'audit/carrier',
    always('host'),
    (log) =>
      (replaceLast(log).carrier.surfaceOp = log.replaceOp(
        log.last('assistant/message').seq,
        log.last('assistant/message').seq,
      )),
  ],
  ['a usage without counts', 'stream/usage', always('host'), (log) => (log.last('assistant/message').data.usage = {})],
  ['a skipped turn number', 'lifecycle/turn', RELATIONSHIP, (log) => log.add('turn/start', { turn: 9 })],
  [
    'a request outside a turn',
    'lifecycle/turn',
    RELATIONSHIP,
    (log) => log.add('request/context', { provider: 'p', model: 'm' }),
  ],
  ['a step outside a turn', 'lifecycle/step', RELATIONSHIP, (log) => log.add('step/start', { turn: 2, step: 2 })],
  [
    'a step inside a step',
    'lifecycle/step',
    always('host'),
    (log) => log.ask().add('step/start', { turn: 3, step: 2 }),
  ],
  ['a step that drops a call', 'lifecycle/tool', RELATIONSHIP, (log) => log.ask().call().add('step/end', log.position)],
  [
    'a call that the reply did not make',
    'lifecycle/tool',
    RELATIONSHIP,
    (log) => (log.first('tool/call').data.name = 'other'),
  ],
  [
    'a compaction that never started',
    'lifecycle/compaction',
    RELATIONSHIP,
    (log) => log.add('compaction/end', { compactionId: 'c', turn: null }),
  ],
  [
    'a checkpoint without its compaction',
    'lifecycle/compaction',
    RELATIONSHIP,
    (log) =>
      (replaceLast(log).carrier.data.source =
        log.format < 4 ? log.pluginSource('compact') : { kind: 'compact-checkpoint' }),
  ],
  [
    'a retry that was not scheduled',
    'lifecycle/retry',
    RELATIONSHIP,
    (log) => log.add('llm/retry-started', { retryId: 'r', turn: 1, step: 1, retry: 1 }),
  ],
  [
    'a command that never ran',
    'lifecycle/command',
    RELATIONSHIP,
    (log) => log.add('command/done', { commandId: 'c', kind: 'success' }),
  ],
  [
    'a title that cites a reply',
    'lifecycle/title',
    RELATIONSHIP,
    (log) =>
      log.add('session/title', {
        title: 't',
        messageSeqs: [log.last('assistant/message').seq],
        source: { kind: 'fallback' },
      }),
  ],
  [
    'a splice past the queue',
    'lifecycle/inbox',
    always('host'),
    (log) => log.add('agent/inbox/spliced', { target: 'next-turn', start: 3, inserted: [] }),
  ],
  [
    'a message queued twice',
    'lifecycle/inbox',
    always('host'),
    (log) =>
      [0, 1].map((start) =>
        log.add('agent/inbox/spliced', { target: 'next-turn', start, inserted: [log.first('user/message').data] }),
      ),
  ],
  [
    'a fork without its inheritance',
    'lifecycle/seed',
    [1, 2, 'host', 'host', 'host'],
    (log) => Object.assign(log.header, log.format < 2 ? { seedLength: 999 } : { isSeeded: true }),
  ],
  [
    'a nested call with no start',
    'lifecycle/dispatch',
    RELATIONSHIP,
    (log) =>
      log.ask().add(log.format < 3 ? 'tool/code-dispatch' : 'tool/ptc-dispatch', {
        rootCallId: 'r',
        parentCallId: 'r',
        subCallId: 's',
        name: 'n',
        arguments: {},
        isError: false,
        content: [],
      }),
  ],
];
