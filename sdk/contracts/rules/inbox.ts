import { SINCE } from '../formats.ts';
import { fieldsOf, itemsOf, quote } from '../json.ts';
import { count, nullOr, oneOf, open, satisfying } from '../shape.ts';
import type { Check, LogState } from './log-state.ts';

// The host spreads this value and reads each id, and asks no more of it. The payload rule does.
const spreadable = satisfying(
  (value) => typeof value === 'string' || (Array.isArray(value) && !value.includes(null)),
  'a list of messages',
);
const splice = open(
  { target: oneOf('next-turn', 'next-step'), start: count, inserted: spreadable },
  { removedCount: nullOr(count) },
);

interface Splice {
  target: keyof LogState['inbox'];
  start: number;
  removedCount?: number | null;
  inserted: Iterable<unknown>;
}

/** Applies a splice to the ids of the queued messages, or says why the host cannot. */
function applySplice(log: LogState, { target, start, removedCount, inserted }: Splice): string | undefined {
  const { journal, queuedIds } = log;
  const queue = log.inbox[target];
  const end = start + (removedCount ?? 0);
  if (end > queue.length) return ` reaches position ${end} of a queue of ${queue.length}`;
  const ids = [...inserted].map((message) => fieldsOf(message).id);
  for (const id of journal.splice(queue, start, end - start, ids)) journal.set(queuedIds, id, undefined);
  const expectedSize = queuedIds.size + ids.length;
  for (const id of ids) journal.set(queuedIds, id, true);
  return queuedIds.size === expectedSize ? undefined : ` queues a message id twice: ${quote(ids)}`;
}

/** The host replays these splices to resume a session. A fork starts with an empty queue. */
export const checkSplice: Check = (log, data, event) => {
  const { cursor, header } = log;
  if (data.target === 'next-turn' && itemsOf(data.inserted).length > 0) cursor.queuedAt = event.seq;
  if (event.seq < (header.seedLength ?? 0) || (header.isSeeded === true && !cursor.isForkMarked)) return;
  const problem = splice(event.data) ?? applySplice(log, event.data as Splice);
  if (problem === undefined) return;
  log.report('lifecycle/inbox', `The inbox splice${problem}, so the session cannot be resumed.`, SINCE.always);
};

/** From format 2, a marker shows where a fork's inherited events end. */
export const markFork: Check = (log, data) => {
  if (data.inherited !== true || log.format < SINCE.embeddedStreams) return;
  if (log.header.isSeeded === false) {
    log.report('lifecycle/seed', 'The session is no fork, but marks events as inherited.', SINCE.always);
  }
  log.cursor.isForkMarked = true;
  for (const target of ['next-turn', 'next-step'] as const) {
    applySplice(log, { target, start: 0, removedCount: log.inbox[target].length, inserted: [] });
  }
};
