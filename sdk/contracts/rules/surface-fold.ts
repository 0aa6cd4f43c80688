import { messageOf } from '../current-event.ts';
import { SINCE } from '../formats.ts';
import { fieldsOf, isSameJson, itemsOf, type JsonRecord, quote } from '../json.ts';
import { closed, count, oneOf } from '../shape.ts';
import { addToProjection, checkCarrier } from './audit.ts';
import { checkNoChunkIsCited, readCitations } from './citations.ts';
import type { Check, LoggedEvent, LogState } from './log-state.ts';
import { resultOf } from './messages.ts';
import { checkPairing } from './pairing.ts';
import { priceMessage } from './price.ts';
import type { NodeFacts, SurfaceNode } from './surface.ts';
import { toolCallsOf } from './tools.ts';

const replaceOp = closed({ op: oneOf('replace'), startSeq: count, endSeq: count });
const legacyReplaceOp = closed({ op: oneOf('replace'), start: count, end: count });
const NO_NODES: readonly SurfaceNode[] = [];

export const checkLogOnly: Check = (log, _data, event) => {
  if (event.surfaceOp === undefined && event.sourceEventSeqs === undefined) return;
  // Newer hosts leave the envelope of an unknown, ignorable event alone.
  if (log.format >= SINCE.systemHead && !log.eventTypes.has(event.type)) return;
  log.report(
    'surface/operation',
    `${quote(event.type)} is no message, but has surfaceOp or sourceEventSeqs.`,
    SINCE.always,
  );
};

function resultFacts(log: LogState, data: JsonRecord, message: JsonRecord): NodeFacts['result'] {
  const content = log.format < SINCE.toolRole ? { ...resultOf(log, message), content: null } : null;
  return { callId: fieldsOf(message.source).callId, identity: { ...data, message: { ...message, content } } };
}

function factsOf(log: LogState, data: JsonRecord, event: LoggedEvent): NodeFacts {
  const message = fieldsOf(messageOf(event));
  const isReply = event.type === 'assistant/message';
  const isEmptyReply = isReply && itemsOf(message.content).length === 0;
  const tokens = isEmptyReply ? 0 : priceMessage(message.content);
  if (Number.isNaN(tokens) && Array.isArray(message.content)) {
    log.report(
      'message/content',
      'A block lacks its text, name or arguments, so the meter and history fail.',
      SINCE.always,
    );
  }
  const calls = isReply ? toolCallsOf(message) : [];
  return {
    seq: event.seq,
    tokens,
    isSpoken: isReply ? !isEmptyReply : event.type === 'user/message',
    calls: calls.length > 0 ? new Set(calls.map((call) => call.id)) : undefined,
    result: event.type === 'tool/result' ? resultFacts(log, data, message) : undefined,
  };
}

/** The endpoints of a replace operation, or `undefined` after reporting that it is malformed. */
function readRange(log: LogState, { surfaceOp, type }: LoggedEvent): JsonRecord | undefined {
  const isLegacy = log.format < SINCE.systemHead;
  const problem = surfaceOp === undefined ? ' is missing' : (isLegacy ? legacyReplaceOp : replaceOp)(surfaceOp);
  const op = fieldsOf(surfaceOp);
  if (problem === undefined)
    return isLegacy ? { start: op.start, end: op.end } : { start: op.startSeq, end: op.endSeq };
  log.report('surface/operation', `In ${type}, surfaceOp${problem}.`, SINCE.always);
  return undefined;
}

function checkSystemHead(log: LogState, event: LoggedEvent, shadowed: readonly SurfaceNode[]): void {
  const { cursor } = log;
  const isSystem = event.type === 'system/message';
  if (shadowed[0] && shadowed[0].seq === cursor.systemHead) {
    if (isSystem && shadowed.length === 1) cursor.systemHead = event.seq;
    else log.report('surface/system-head', 'The replacement shadows the system message.', SINCE.systemHead);
  } else if (isSystem && log.surface.isEmpty) {
    cursor.systemHead = event.seq;
  } else if (isSystem && cursor.systemHead === undefined) {
    log.reportRelationship('surface/system-head', 'A message comes before the first system message.');
  }
  if (log.format < SINCE.systemHead && !cursor.hasHadStep) {
    log.report('surface/before-first-step', `The ${event.type} comes before the first step/start.`, SINCE.systemHead);
  }
}

function checkCoverage(log: LogState, cited: readonly number[], shadowed: readonly SurfaceNode[]): void {
  const sources = new Set(cited);
  const missing = shadowed.map((node) => node.seq).filter((seq) => !sources.has(seq));
  if (missing.length === 0) return;
  log.report('surface/citations', `sourceEventSeqs omits the shadowed nodes ${quote(missing)}.`, SINCE.always);
}

function checkCarrierRole(log: LogState, facts: NodeFacts, shadowed: readonly SurfaceNode[]): void {
  if (log.event.type === 'assistant/message') {
    log.report('surface/assistant-replacement', 'An assistant message replaces other messages.', SINCE.embeddedStreams);
  }
  if (!facts.result) return;
  const original = shadowed.length === 1 ? shadowed[0]?.result : undefined;
  if (!original) {
    log.report('surface/result-rewrite', 'A tool result replaces something other than one tool result.', SINCE.always);
  } else if (!isSameJson(original.identity, facts.result.identity)) {
    log.report('surface/result-rewrite', 'The rewritten tool result changes more than its content.', SINCE.always);
  }
}

function isBlank(block: unknown): boolean {
  const { type, text } = fieldsOf(block);
  return type === 'text' && typeof text === 'string' && !/\S/.test(text);
}

/** The host sends it as "", which a model API refuses. A later replacement can shadow it, so the finding is held. */
function checkNotEmpty(log: LogState, event: LoggedEvent, shadowed: readonly SurfaceNode[]): void {
  if (log.standing.size > 0) for (const { seq } of shadowed) log.hold(`empty ${seq}`, undefined);
  if (event.type !== 'user/message') return;
  const { content } = fieldsOf(messageOf(event));
  if (!Array.isArray(content) || !content.every(isBlank)) return;
  // The newest hosts' DeepSeek adapter skips it, which leaves the risk that another adapter does not.
  const refusedBy = log.format < SINCE.toolRole ? 'model' : undefined;
  log.hold(`empty ${event.seq}`, log.finding('surface/empty-message', 'The user message is empty.', refusedBy));
}

/** The nodes that a replacement shadows. None, after a report, if it cannot be applied. */
function judgeReplacement(
  log: LogState,
  facts: NodeFacts,
  cited: readonly number[] | undefined,
): readonly SurfaceNode[] {
  const range = readRange(log, log.event);
  if (!range) return NO_NODES;
  const shadowed = log.surface.span(range.start, range.end);
  if (shadowed.length === 0) {
    const absent = [range.start, range.end].find((seq) => !log.surface.get(seq));
    const cause = absent === undefined ? 'its start comes after its end' : `seq ${quote(absent)} is not on the surface`;
    log.report('surface/range', `The replacement covers ${quote(range)}, but ${cause}.`, SINCE.always);
    return NO_NODES;
  }
  if (cited) checkCoverage(log, cited, shadowed);
  checkCarrierRole(log, facts, shadowed);
  checkCarrier(log, range, facts.tokens);
  return shadowed;
}

/** Adds a message to the surface. One that cannot be placed is appended, so that later events are still judged. */
export const foldSurface: Check = (log, data, event) => {
  const facts = factsOf(log, data, event);
  const cited = readCitations(log, event);
  if (cited && event.type !== 'assistant/message') checkNoChunkIsCited(log, cited);

  const isAppend = event.surfaceOp === 'append';
  if (isAppend) addToProjection(log, facts.tokens);
  const shadowed = isAppend ? NO_NODES : judgeReplacement(log, facts, cited);
  checkSystemHead(log, event, shadowed);
  checkNotEmpty(log, event, shadowed);
  checkPairing(log, log.surface.insert(facts, shadowed), shadowed);
};
