import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { LogBuilder } from '../test-support/log-builder.ts';
import { FAULTS, FORMATS, inject, lastRound, RELATIONSHIP } from '../test-support/session-faults.ts';
import { EVENT_RULES, type SessionFinding } from './finding.ts';
import { SessionRules } from './session-rules.ts';

const tool = { name: 'read', arguments: {}, text: 'content' };

function healthy(format: number) {
  return new LogBuilder(format).round({ tool }).round();
}

function follow(log: LogBuilder, knownEventTypes?: Set<string>) {
  const rules = new SessionRules(log.header, { knownEventTypes });
  const findings = log.events.flatMap((event) => rules.accept(event));
  return { rules, findings: [...findings, ...rules.finish()] };
}

/** `host`, `model`, `risk`, or the first format that refuses the log. */
function refuser({ refusedBy, format }: SessionFinding) {
  return format ?? refusedBy ?? 'risk';
}

describe.each(FORMATS)('format %i', (format) => {
  test('a healthy log with nested replacements has no finding', () => {
    const log = healthy(format);
    const [prompt, ...rest] = log.messageSeqs();
    const inner = log.replace([prompt!]).carrier.seq;
    const outer = log.replace([inner, ...rest.slice(0, 3)]).carrier.seq;
    const { rules, findings } = follow(log.round());

    expect(findings).toEqual([]);
    const head = format < 3 ? [] : [log.first('system/message').seq];
    expect(rules.surface()).toEqual([...head, outer, ...rest.slice(3), ...lastRound(log)]);
    expect([rules.turns, rules.seq]).toEqual([3, log.events.length]);
  });

  test.each(FAULTS)('%s: %s', (_fault, rule, verdicts, damage) => {
    const log = healthy(format);
    damage(log);
    const found = follow(log).findings.map((finding) => [finding.rule, refuser(finding)]);
    expect(found).toEqual(verdicts[format] === undefined ? [] : [[rule, verdicts[format]]]);
  });

  test('a message before the first step is refused from format 3', () => {
    const log = new LogBuilder(format);
    inject(log, {});
    const [finding, ...others] = follow(log.round()).findings;
    const expected = format < 3 ? ['surface/before-first-step', 3] : ['surface/system-head', RELATIONSHIP[format]];
    expect([finding!.rule, refuser(finding!), ...others]).toEqual(expected);
  });
});

test.each([3, 4])('format %i protects the system head from all but one system message', (format) => {
  const log = healthy(format);
  const head = log.first('system/message');
  const data = { ...head.data, ...log.ask().position };
  const next = log.add('system/message', data, {
    surfaceOp: log.replaceOp(head.seq, head.seq),
    sourceEventSeqs: [head.seq],
  });
  expect(follow(log).findings).toEqual([]);

  const { carrier } = log.replace([next.seq]);
  expect(follow(log).findings).toContainEqual(
    expect.objectContaining({ rule: 'surface/system-head', seq: carrier.seq, refusedBy: 'host' }),
  );
});

test('a developer message may add only a tool that its header defines', () => {
  const log = healthy(4).ask();
  const tools = [{ name: 'ping', description: '', parameters: {} }];
  const header = log.add('request/header', {
    header: { config: { provider: 'p', model: 'm' }, tools },
    reason: 'change',
  });
  const message = {
    id: 'd',
    role: 'developer',
    source: { kind: 'tool-registry' },
    content: [{ type: 'tool-addition', toolName: 'ping' }],
  };
  const event = log.add(
    'developer/message',
    { ...log.position, message, headerSeq: header.seq },
    { surfaceOp: 'append' },
  );
  expect(follow(log).findings).toEqual([]);

  event.data.headerSeq = log.first('request/header').seq;
  expect(follow(log).findings).toMatchObject([{ rule: 'message/content', refusedBy: 'host' }]);
});

test('format 0 accepts an assistant carrier that the upgrade loses', () => {
  const log = healthy(0);
  const span = lastRound(log);
  const { carrier } = log.ask().replace(span);
  const { message } = log.last('assistant/message').data;
  Object.assign(carrier, { type: 'assistant/message', data: { ...log.position, message } });
  expect(follow(log).findings).toMatchObject([
    { rule: 'surface/assistant-replacement', severity: 'warning', format: 2 },
  ]);
});

test('the meter of format 0 replays the chunks that a reply cites', () => {
  const log = healthy(0);
  log.last('assistant/message').sourceEventSeqs.pop();
  expect(follow(log).findings).toMatchObject([{ rule: 'stream/citations', format: 2 }]);

  log.first('assistant/chunk').data.chunk = { type: 'mine' };
  expect(follow(log).findings.slice(0, 2)).toMatchObject([
    { rule: 'stream/chunk' },
    { rule: 'stream/chunk', refusedBy: 'host' },
  ]);
});

test.each([
  [2, 3],
  [4, 'host'],
])('format %i judges the blocks of an embedded stream', (format, verdict) => {
  const log = healthy(format);
  log.last('assistant/message').data.stream[0].chunk.blockType = 'tool-addition';
  expect(follow(log).findings.map((finding) => [finding.rule, refuser(finding)])).toEqual([
    ['message/content', verdict],
  ]);
});

test('a successful command without an id breaks the history', () => {
  const log = healthy(0);
  log.add('command/done', { kind: 'success' });
  expect(follow(log).findings[0]).toMatchObject({ rule: 'event/value', refusedBy: 'host' });
});

test('a finding that a later event puts right is dropped', () => {
  const log = healthy(0);
  const broken = log.replace([log.first('assistant/message').seq]);
  broken.audit.data.shadowedTokenCount += 200;
  log.add('todo/write', { todos: 'no list' });
  const errors = () => follow(log).findings.filter((finding) => finding.severity === 'error');
  expect(errors().map((error) => error.rule)).toEqual(['audit/price', 'surface/tool-pairing', 'event/value']);

  log.replace([broken.carrier.seq, log.first('tool/result').seq]);
  log.round({ prompt: 'long '.repeat(400) });
  expect(errors()).toEqual([]);
});

test('a resume excuses the turn boundaries inside a compaction that a crash left open', () => {
  const log = healthy(4);
  log.add('compaction/start', { compactionId: 'c', turn: null });
  expect(follow(log.round()).findings).toMatchObject([{ rule: 'lifecycle/compaction', severity: 'error' }]);
  log.add('session/end-seed', {});
  expect(follow(log).findings).toEqual([]);
});

test("a named host's list decides which types are unknown", () => {
  const log = healthy(4);
  const known = new Set(log.events.map((event) => event.type as string));
  log.add('brand/new', {});
  expect(follow(log, known).findings).toMatchObject([{ rule: 'event/type', severity: 'error' }]);
  expect(follow(log, known.add('brand/new')).findings).toEqual([]);
});

test.each([0, 4])('a finding in format %i names its seq, plugin and fix', (format) => {
  const log = healthy(format);
  const { seq } = inject(log, { id: '' });
  expect(follow(log).findings).toMatchObject([{ seq, plugin: 'tidy', fix: EVENT_RULES['message/identity'] }]);
});

test('an unknown format is refused', () => {
  expect(() => new SessionRules({ version: 5 })).toThrow('Session format 5 is unknown');
});

test('a preview gives the findings of an append, and leaves no trace', async () => {
  const faults = fc.array(fc.constantFrom(...FAULTS.filter(([, rule]) => !/envelope|seed/.test(rule))), {
    maxLength: 3,
  });
  const property = fc.property(fc.constantFrom(...FORMATS), faults, fc.nat(), (format, chosen, cut) => {
    const log = healthy(format);
    for (const [, , , damage] of chosen) damage(log);
    const from = cut % log.events.length;
    const whole = follow(log);

    const rules = new SessionRules(log.header);
    const findings = log.events.slice(0, from).flatMap((event) => rules.accept(event));
    const drafts = log.events.slice(from) as any[];
    expect(new Set(rules.preview(drafts))).toEqual(new Set(whole.findings.filter((finding) => finding.seq! >= from)));

    findings.push(...drafts.flatMap((event) => rules.accept(event)), ...rules.finish());
    expect(new Set(findings)).toEqual(new Set(whole.findings));
    expect(rules.surface()).toEqual(whole.rules.surface());
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});
