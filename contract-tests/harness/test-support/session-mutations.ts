// Ways to damage a real format 0 log: what plugins write, what edits do, and what crashes and disks leave behind.
import { priceMessage } from '../../../sdk/contracts/rules/price.ts';
import { SessionRules } from '../../../sdk/contracts/rules/session-rules.ts';
import { compressFrames } from '../../../sdk/session/test-support/log-files.ts';

export interface Log {
  header: any;
  events: any[];
}

/** Takes its choices from a list of numbers, which fast-check seeds. */
export class Dice {
  #rolls: number[];
  #next = 0;

  constructor(rolls: number[]) {
    this.#rolls = rolls;
  }

  below(limit: number) {
    return limit <= 0 ? 0 : this.#rolls[this.#next++ % this.#rolls.length]! % limit;
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[this.below(items.length)]!;
  }
}

const ODD_VALUES = [null, '', 'x', 0, 1, 2, -1, 1.5, 1e6, true, false, [], [0], {}, { kind: 'x' }, [{ type: 'text' }]];
const SOURCES = [
  { kind: 'plugin', plugin: 'p' },
  { kind: 'plugin', plugin: 'p', extra: 1 },
  { kind: 'plugin:p' },
  { kind: 'user' },
  { kind: 'model', provider: 'p', model: 'm' },
];

/** Chunks are most of a log, so a type is picked first. */
function pickEvent({ events }: Log, dice: Dice) {
  const type = dice.pick([...new Set(events.map((event) => event.type))]);
  return dice.pick(events.filter((event) => event.type === type));
}

function pickSlot(root: any, dice: Dice): [owner: any, key: string] {
  const key = dice.pick(Object.keys(root));
  const child = root[key];
  const hasSlots = typeof child === 'object' && child !== null && Object.keys(child).length > 0;
  return hasSlots && dice.below(4) > 0 ? pickSlot(child, dice) : [root, key];
}

function changeSlot(root: any, dice: Dice) {
  const [owner, key] =
    root.data && typeof root.data === 'object' && dice.below(3) > 0 ? pickSlot(root.data, dice) : pickSlot(root, dice);
  const change = dice.below(5);
  if (change === 0 && Array.isArray(owner)) owner.splice(Number(key), 1);
  else if (change === 0) delete owner[key];
  else if (change === 1 && !Array.isArray(owner)) owner.extra = 1;
  else if (change === 2 && typeof owner[key] === 'number') owner[key] += dice.pick([-1, 1]);
  else owner[key] = structuredClone(dice.pick(ODD_VALUES));
}

/** Renumbers after a splice, with the references, so that the splice itself is what gets judged. */
function renumber({ events }: Log) {
  const moved = new Map(events.map((event, seq) => [event.seq, seq]));
  const move = (seq: unknown) => moved.get(seq) ?? seq;
  const moveAll = (owner: any, key: string) => {
    if (Array.isArray(owner?.[key])) owner[key] = owner[key].filter((seq: unknown) => moved.has(seq)).map(move);
  };
  for (const [seq, event] of events.entries()) {
    event.seq = seq;
    moveAll(event, 'sourceEventSeqs');
    moveAll(event.data, 'shadowedSeqs');
    moveAll(event.data, 'messageSeqs');
    for (const range of [event.surfaceOp, event.data?.shadowedRange]) {
      if (range?.start !== undefined) Object.assign(range, { start: move(range.start), end: move(range.end) });
    }
  }
}

function append({ events }: Log, event: object) {
  events.push({ ...event, seq: events.length, time: 1 });
}

function userMessage(dice: Dice, id: string) {
  return { id, role: 'user', content: [{ type: 'text', text: 'note' }], source: structuredClone(dice.pick(SOURCES)) };
}

/** A replacement as a plugin would write it: often right, else wrong in one of the known ways. */
function replaceSpan(log: Log, dice: Dice) {
  const rules = new SessionRules({ version: 0 });
  for (const event of log.events) rules.accept(event);
  const surface = rules.surface();
  const from = dice.below(surface.length);
  const span = surface.slice(from, from + 1 + dice.below(4));
  if (span.length === 0) return;
  const fault = dice.below(16);
  const range = { start: span[0]!, end: span.at(-1)! };
  const messages = span.map((seq) => log.events[seq].data?.message ?? log.events[seq].data);
  const price = messages.reduce((sum, message) => sum + priceMessage(message?.content), 0);

  const audit = { shadowedRange: { ...range }, shadowedSeqs: span, shadowedTokenCount: price };
  if (fault === 0) audit.shadowedTokenCount = dice.pick([0, price + 1, price * 10, 1e6]);
  if (fault === 1) audit.shadowedRange.end = dice.pick(surface);
  if (fault !== 2) append(log, { type: 'compaction/prune', data: audit });
  if (fault === 3) return;

  let cited = [...(fault === 2 ? [] : [log.events.length - 1]), ...span];
  if (fault === 4) cited.pop();
  if (fault === 5)
    cited = Array.from({ length: Math.abs(range.end - range.start) + 1 }, (_, offset) => range.start + offset);
  const endpoints = fault === 6 ? { start: range.end, end: range.start } : range;
  const surfaceOp =
    fault === 7 ? { op: 'replace', startSeq: range.start, endSeq: range.end } : { op: 'replace', ...endpoints };
  const carrier =
    fault === 8 || fault === 9
      ? structuredClone(log.events[range.start])
      : { type: 'user/message', data: userMessage(dice, `carrier-${log.events.length}`) };
  append(log, { ...carrier, surfaceOp, sourceEventSeqs: cited });
}

function insert(log: Log, dice: Dice, event: object) {
  log.events.splice(dice.below(log.events.length + 1), 0, { ...event, seq: 'new', time: 1 });
  renumber(log);
}

/** The payloads of early format 0 hosts. */
function toLegacyShape(log: Log, dice: Dice) {
  const event = pickEvent(log, dice);
  const { message, ...rest } = event.data ?? {};
  if (event.type === 'turn/start') event.data = { ...rest, trigger: { kind: 'message' } };
  if (event.type === 'turn/end') {
    const reasons = [{ kind: 'disposed' }, { kind: 'aborted' }, { kind: 'error', step: 1, message: 'm' }];
    event.data = { ...rest, reason: dice.pick(reasons) };
  }
  if (event.type === 'user/message') event.data = { content: rest.content, source: rest.source };
  if (event.type === 'user/message' && dice.below(2) === 0) {
    Object.assign(event, { type: 'steering/message', data: { ...event.data, turn: 1 } });
  }
  if (event.type === 'assistant/message')
    event.data = { ...rest, content: message?.content, provenance: message?.source };
  if (event.type === 'tool/result') {
    event.data = { ...rest, callId: message?.source?.callId, content: message?.content?.[0]?.content, isError: false };
  }
  if (dice.below(3) === 0) changeSlot(event, dice);
}

const changeField = (log: Log, dice: Dice) => changeSlot(pickEvent(log, dice), dice);

const EVENT_MUTATIONS: ((log: Log, dice: Dice) => void)[] = [
  changeField,
  changeField,
  changeField,
  changeField,
  replaceSpan,
  replaceSpan,
  toLegacyShape,
  (log, dice) => {
    replaceSpan(log, dice);
    changeSlot(dice.pick(log.events.slice(-2)), dice);
  },
  (log, dice) => {
    log.events.splice(log.events.indexOf(pickEvent(log, dice)), 1);
    if (dice.below(8) > 0) renumber(log);
  },
  (log, dice) => insert(log, dice, structuredClone(pickEvent(log, dice))),
  (log, dice) => insert(log, dice, { type: 'user/message', data: userMessage(dice, 'injected'), surfaceOp: 'append' }),
  (log, dice) => {
    const type = dice.pick([
      'my-plugin/state',
      'mode/set',
      'model/selection',
      'plan/mode',
      'todo/write',
      'feedback/record',
    ]);
    insert(log, dice, {
      type,
      data: structuredClone(dice.pick(ODD_VALUES)),
      ...(dice.below(2) === 0 && { ignorable: true }),
    });
  },
  (log, dice) => {
    const at = log.events.indexOf(pickEvent(log, dice));
    log.events.splice(at, 2, ...log.events.slice(at, at + 2).reverse());
    renumber(log);
  },
  (log, dice) => void log.events.splice(1 + log.events.indexOf(pickEvent(log, dice))),
  (log, dice) => {
    const key = dice.pick([
      'createdAt',
      'delegationDepth',
      'seedLength',
      'origin',
      'parentSession',
      'extra',
      'sandboxMode',
    ]);
    log.header[key] = dice.pick([undefined, ...ODD_VALUES]);
  },
];

export function mutateEvents(log: Log, dice: Dice): void {
  for (let left = dice.pick([1, 1, 1, 2, 3]); left > 0 && log.events.length > 0; left--) {
    dice.pick(EVENT_MUTATIONS)(log, dice);
  }
}

const BAD_LINES = ['', '{', 'null', '5', '{"type":"turn/end"}'];

/** Stores the rows as the host does, and in one case of five damages the file itself. */
export function toDamagedFile(header: object, rows: object[], compressed: boolean, dice: Dice): Buffer {
  const fault = dice.below(30);
  if (fault === 0) changeSlot(dice.pick(rows.filter((row) => 'seq0' in row)) ?? { data: 1 }, dice);
  const lines = rows.map((row) => `${JSON.stringify(row)}${fault === 1 ? '\r\n' : '\n'}`);
  if (fault === 2)
    lines.splice(lines.length - dice.below(2) * dice.below(lines.length), 0, `${dice.pick(BAD_LINES)}\n`);

  const batches = [`${JSON.stringify(header)}\n`];
  while (lines.length > 0) batches.push(lines.splice(0, 1 + dice.below(40)).join(''));
  const bytes = compressed ? compressFrames(batches) : Buffer.from(batches.join(''));
  if (fault === 3) bytes[dice.below(bytes.length)]! ^= 1 << dice.below(8);
  return fault === 4 || fault === 5 ? bytes.subarray(0, dice.below(bytes.length)) : bytes;
}
