// Formats 0 and 1 log each piece of a model's reply as an `assistant/chunk` event, which the reply then cites.
import { SINCE } from '../formats.ts';
import { fieldsOf, itemsOf, type JsonRecord, quote } from '../json.ts';
import { count, nullOr, open } from '../shape.ts';
import type { Check, ChunkRun, LogState } from './log-state.ts';
import { priceBlocks } from './price.ts';

const usage = open(
  { inputTokens: count, outputTokens: count },
  { cacheReadTokens: nullOr(count), cacheWriteTokens: nullOr(count) },
);
const PLAIN_CHUNKS = new Set<unknown>(['text-delta', 'reasoning-delta', 'tool-call-delta', 'finish']);
const STREAMED_BLOCKS = new Set<unknown>(['text', 'reasoning', 'tool-call']);

function checkUsage(log: LogState, value: unknown): void {
  const problem = usage(value);
  if (problem !== undefined) log.report('stream/usage', `The token usage${problem}.`, SINCE.always);
}

export function chunkRunAt({ chunkRuns }: LogState, seq: number): ChunkRun | undefined {
  let low = 0;
  let high = chunkRuns.length - 1;
  while (low <= high) {
    const middle = (low + high) >>> 1;
    const run = chunkRuns[middle] as ChunkRun;
    if (seq < run.first) high = middle - 1;
    else if (seq > run.last) low = middle + 1;
    else return run;
  }
  return undefined;
}

function checkChunkBody(log: LogState, chunk: JsonRecord, seq: number): void {
  const { journal, badChunks, opaqueBlocks } = log;
  if (chunk.type === 'usage') {
    checkUsage(log, chunk.usage);
  } else if (chunk.type === 'block-start') {
    if (STREAMED_BLOCKS.has(chunk.blockType)) return;
    journal.set(badChunks, seq, `starts a ${quote(chunk.blockType)} block that never ends`);
    journal.set(opaqueBlocks, chunk.index, seq);
  } else if (chunk.type === 'block-end') {
    const start = opaqueBlocks.get(chunk.index);
    if (start !== undefined && start >= log.cursor.attemptStart) journal.set(badChunks, start, undefined);
    if (Number.isNaN(priceBlocks([chunk.block]))) journal.set(badChunks, seq, 'ends with a malformed block');
  } else if (!PLAIN_CHUNKS.has(chunk.type)) {
    journal.set(badChunks, seq, `has the unknown type ${quote(chunk.type)}`);
    log.report('stream/chunk', `The chunk type ${quote(chunk.type)} is unknown.`, SINCE.embeddedStreams);
  }
}

/** Takes one chunk, or a packed run of them that ends just before the cursor. */
export const checkChunk: Check = (log, data, { seq }) => {
  const { cursor, journal } = log;
  const last = cursor.seq - 1;
  const run = log.chunkRuns.at(-1);
  if (run?.last === seq - 1 && run.turn === data.turn && run.step === data.step) journal.assign(run, 'last', last);
  else journal.push(log.chunkRuns, { first: seq, last, turn: data.turn, step: data.step });

  if (cursor.attemptFinished || cursor.attemptSize === 0) {
    cursor.attemptStart = seq;
    cursor.attemptSize = 0;
  }
  const chunk = fieldsOf(data.chunk);
  cursor.attemptSize += cursor.seq - seq;
  cursor.attemptFinished = chunk.type === 'finish';

  if (data.chunk === undefined || data.chunk === null) {
    log.report('stream/chunk', 'The assistant/chunk holds no chunk.', SINCE.always);
  } else {
    checkChunkBody(log, chunk, seq);
  }
};

export const endAttempt: Check = (log) => {
  log.cursor.attemptSize = 0;
};

function findStrayCitation(log: LogState, data: JsonRecord, cited: readonly number[]): number | undefined {
  let run: ChunkRun | undefined;
  return cited.find((seq) => {
    if (!run || seq < run.first || seq > run.last) run = chunkRunAt(log, seq);
    return !run || run.turn !== data.turn || run.step !== data.step;
  });
}

function citesWholeAttempt({ cursor }: LogState, cited: unknown): boolean {
  if (!Array.isArray(cited)) return cursor.attemptSize === 0;
  if (cited.length === 0) return true;
  const isInOrder = cited.every((seq, index) => index === 0 || seq > cited[index - 1]);
  return isInOrder && cited[0] === cursor.attemptStart && cited.length === cursor.attemptSize;
}

/** A reply reports a readable usage, and cites the chunks of the one request that produced it. */
export const checkReply: Check = (log, data, event) => {
  if (data.usage !== undefined) checkUsage(log, data.usage);
  if (log.format >= SINCE.embeddedStreams || (event.surfaceOp !== 'append' && data.usage === undefined)) return;

  const cited = itemsOf(event.sourceEventSeqs) as number[];
  const stray = findStrayCitation(log, data, cited);
  const bad = log.badChunks.size > 0 ? cited.find((seq) => log.badChunks.has(seq)) : undefined;
  // The meter replays the chunks only to weigh them against the provider's count.
  const since = data.usage !== undefined && log.cursor.request ? SINCE.always : SINCE.embeddedStreams;
  if (stray !== undefined) {
    log.report('stream/citations', `The reply cites seq ${quote(stray)}, which is no chunk of its step.`, since);
  } else if (bad !== undefined) {
    log.report('stream/chunk', `The reply cites the chunk at seq ${bad}, which ${log.badChunks.get(bad)}.`, since);
  } else if (!citesWholeAttempt(log, event.sourceEventSeqs)) {
    const message = 'The reply does not cite every chunk of its request, in order.';
    log.report('stream/citations', message, SINCE.embeddedStreams);
  }
  log.cursor.attemptSize = 0;
};
