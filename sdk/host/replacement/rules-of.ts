import type { StoredEvent } from '../../contracts/current-event.ts';
import { fieldsOf } from '../../contracts/json.ts';
import { SessionRules } from '../../contracts/rules/session-rules.ts';
import { eventsFrom, type HostSession } from './host-types.ts';

const DELTAS = new Set<unknown>(['text-delta', 'reasoning-delta', 'tool-call-delta']);

const judges = new WeakMap<HostSession, SessionRules>();

/** The session rules, brought up to date with the session's log. */
export function rulesOf(session: HostSession, knownEventTypes: ReadonlySet<string>): SessionRules {
  const rules = judges.get(session) ?? new SessionRules(session.header, { knownEventTypes });
  judges.set(session, rules);
  const events = eventsFrom(session, rules.seq);
  for (let index = 0; index < events.length;) {
    const count = runLength(events, index);
    rules.accept(events[index], { line: 0, count });
    index += count;
  }
  return rules;
}

/** Nine in ten events of a format 0 log are deltas of a reply. The rules take a run of them at once, as it is stored. */
function runLength(events: readonly StoredEvent[], start: number): number {
  const { turn, step } = fieldsOf(events[start]?.data);
  let end = start;
  while (isDelta(events[end], turn, step)) end++;
  return Math.max(end - start, 1);
}

function isDelta(event: StoredEvent | undefined, turn: unknown, step: unknown): boolean {
  if (event?.type !== 'assistant/chunk') return false;
  const data = fieldsOf(event.data);
  return data.turn === turn && data.step === step && DELTAS.has(fieldsOf(data.chunk).type);
}
