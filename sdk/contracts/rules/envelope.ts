import { NEWEST_FORMAT, SINCE } from '../formats.ts';
import { fieldsOf, quote } from '../json.ts';
import { anything, closed, count, integer, oneOf, text } from '../shape.ts';
import type { Check, LoggedEvent, LogState } from './log-state.ts';

const envelope = closed(
  { type: text, seq: count, time: integer, data: anything },
  { surfaceOp: anything, sourceEventSeqs: anything, ignorable: oneOf(true) },
);

/** Makes `value` the event being judged. False if it is too malformed for the other rules. */
export function admitEnvelope(log: LogState, value: unknown): value is LoggedEvent {
  const { seq } = log.cursor;
  const fields = fieldsOf(value);
  const problem = envelope(value) ?? (fields.seq === seq ? undefined : ` has seq ${quote(fields.seq)}, not ${seq}`);
  if (problem === undefined) {
    log.event = value as LoggedEvent;
    return true;
  }
  log.event = { type: typeof fields.type === 'string' ? fields.type : '', seq, data: fields.data };
  log.report('event/envelope', `The event${problem}.`, SINCE.always);
  return false;
}

/** For a type that the kit or the named host does not know. */
export const checkUnknownType: Check = (log, _data, { type, ignorable }) => {
  const isKnown = log.eventTypes.has(type);
  const isKnownToHost = log.hostEventTypes?.has(type) ?? isKnown;
  const subject = `The event type ${quote(type)}`;
  const isRetired = log.retiredTypes.has(type);
  // Format 0 hosts name their two retired types, and refuse them before they look at `ignorable`.
  const isSkipped = ignorable === true && !(isRetired && log.format < SINCE.embeddedStreams);
  if (!isKnownToHost && !isSkipped) {
    if (log.format === NEWEST_FORMAT && !log.hostEventTypes && !isRetired) {
      log.report('event/type', `${subject} is unknown to the kit. A host that does not define it refuses the log.`);
    } else {
      log.report('event/type', `${subject} is unknown to the host.`, SINCE.always);
    }
  } else if (!isKnown && log.format < SINCE.systemHead) {
    log.report('event/type', `${subject} is unknown to the migration, even if marked ignorable.`, log.format + 1);
  }
};
