// Early format 0 hosts wrote other payloads, which every later host rewrites in memory as it loads them.
import { fieldsOf, isRecord, type JsonRecord } from '../contracts/json.ts';
import {
  anything,
  closed,
  count,
  integer,
  name,
  number,
  open,
  positive,
  record,
  type Shape,
  tagged,
  text,
} from '../contracts/shape.ts';

const bare = closed({ kind: text });
const legacyFailure = closed(
  { message: text, code: text },
  { status: number, providerRetryAfterMs: number, requestId: text },
);

function either(key: string, withKey: Shape, without: Shape): Shape {
  return (value) => (key in fieldsOf(value) ? withKey : without)(value);
}

const legacyError = either(
  'failure',
  closed({ kind: text, step: count, failure: legacyFailure }),
  closed({ kind: text, step: count, message: text }, { code: text }),
);
const endReason = tagged(
  'kind',
  {
    completed: bare,
    blocked: bare,
    'max-tokens': bare,
    interrupted: bare,
    disposed: bare,
    aborted: either('reason', anything, bare),
    error: either('error', anything, legacyError),
  },
  open({ kind: text }),
);
const turnEnd = closed({ turn: positive, reason: endReason });

/** What the host insists on before it rewrites a payload. It holds every `turn/end` to this, old or new. */
const LOADABLE = new Map<unknown, Shape>([
  ['turn/start', either('trigger', closed({ turn: positive, trigger: open({ kind: name }) }), anything)],
  ['turn/end', (data) => (isRecord(data) ? turnEnd(data) : undefined)],
  [
    'steering/message',
    either(
      'message',
      closed({ turn: integer, message: record }),
      closed({ turn: integer, content: anything, source: anything }),
    ),
  ],
]);

export function legacyProblem(event: JsonRecord): string | undefined {
  return LOADABLE.get(event.type)?.(event.data);
}

function currentEndReason(reason: JsonRecord): JsonRecord {
  const { kind, failure, message, code = 'UNKNOWN' } = reason;
  if (kind === 'disposed') return { kind: 'aborted', reason: { kind } };
  if (kind === 'aborted' && !('reason' in reason)) return { kind, reason: { kind: 'legacy' } };
  return kind === 'error' && !('error' in reason) ? { kind, error: failure ?? { message, code } } : reason;
}

function hasKeys(data: JsonRecord, present: string[], absent: string[]): boolean {
  return !absent.some((key) => key in data) && present.every((key) => key in data);
}

/** Rewrites the old payloads of one log in place. Messages get the ids that the host would give them. */
export class LegacyEvents {
  readonly #sessionId: string;
  /** A rewritten tool result takes the id of the one it replaces. */
  readonly #resultIds = new Map<unknown, unknown>();

  constructor(sessionId: string) {
    this.#sessionId = sessionId;
  }

  upgrade(event: JsonRecord): void {
    if (!isRecord(event.data)) return;
    const { data } = event;
    switch (event.type) {
      case 'turn/start':
        if ('trigger' in data) event.data = { turn: data.turn };
        break;
      case 'turn/end':
        if (isRecord(data.reason)) data.reason = currentEndReason(data.reason);
        break;
      case 'steering/message':
        event.type = 'user/message';
        event.data = data.message ?? { content: data.content, source: data.source };
        this.upgrade(event);
        break;
      case 'user/message':
        if (hasKeys(data, ['content', 'source'], ['id', 'role', 'message'])) {
          event.data = { ...data, id: this.#idOf(event), role: 'user' };
        }
        break;
      case 'assistant/message':
        if (hasKeys(data, ['content', 'provenance'], ['message'])) event.data = this.#wrapReply(event, data);
        break;
      case 'tool/result':
        if (hasKeys(data, ['callId', 'content', 'isError'], ['message'])) event.data = this.#wrapResult(event, data);
        this.#resultIds.set(event.seq, fieldsOf(fieldsOf(event.data).message).id);
        break;
    }
  }

  #idOf(event: JsonRecord): string {
    return `legacy-message:${this.#sessionId}:${event.seq as number}`;
  }

  #wrapReply(event: JsonRecord, { content, provenance, ...rest }: JsonRecord): JsonRecord {
    const source = { ...fieldsOf(provenance), kind: 'model' };
    return { ...rest, message: { id: this.#idOf(event), role: 'assistant', content, source } };
  }

  #wrapResult(event: JsonRecord, { callId, content, isError, ...rest }: JsonRecord): JsonRecord {
    const { start } = fieldsOf(event.surfaceOp);
    const id = start === undefined ? this.#idOf(event) : this.#resultIds.get(start);
    const block = { type: 'tool-result', toolCallId: callId, content, isError };
    return { ...rest, message: { id, role: 'user', content: [block], source: { kind: 'tool', callId } } };
  }
}
