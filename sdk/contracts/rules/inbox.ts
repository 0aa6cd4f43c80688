import { SINCE } from '../formats.ts';
import { fieldsOf, itemsOf, quote } from '../json.ts';
import { count, listOf, nullOr, oneOf, open, record } from '../shape.ts';
import { Cursor, type Check, type LogState } from './log-state.ts';

const splice = open(
  { target: oneOf('next-turn', 'next-step'), start: count, inserted: listOf(record) },
  { removedCount: nullOr(count) },
);

interface Splice {
  target: string;
  start: number;
  removedCount?: number | null;
  inserted: unknown[];
}

/** Applies a splice to the ids of the queued messages, or says why the host cannot. */
function applySplice({ cursor }: LogState, { target, start, removedCount, inserted }: Splice): string | undefined {
  const queue = cursor.inbox[target] ?? [];
  const end = start + (removedCount ?? 0);
  if (end > queue.length) return ` reaches position ${end} of a queue of ${queue.length}`;
  const ids = inserted.map((message) => fieldsOf(message).id);
  const inbox = { ...cursor.inbox, [target]: queue.slice(0, start).concat(ids, queue.slice(end)) };
  cursor.inbox = inbox;
  if (ids.length === 0) return undefined;
  const queued = Object.values(inbox).flat();
  return new Set(queued).size === queued.length ? undefined : ` queues a message id twice: ${quote(ids)}`;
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
  log.cursor.inbox = new Cursor().inbox;
};
