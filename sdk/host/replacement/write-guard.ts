import type { StoredEvent } from '../../contracts/current-event.ts';
import { type DraftEvent, SessionRules } from '../../contracts/rules/session-rules.ts';
import type { UserMessage } from '../../contracts/schemas/message.ts';
import { sentence } from './ask-host.ts';
import { ContextError } from './context-error.ts';
import { eventsFrom, type HostSession } from './host-types.ts';
import type { HostValidators } from './host-validators.ts';

const judges = new WeakMap<HostSession, SessionRules>();

/** Refuses events that this host, a later migration or a model API would object to, or that would be a risk. */
export function guardEvents(host: HostValidators, session: HostSession, drafts: readonly DraftEvent[]): void {
  const rules = judges.get(session) ?? new SessionRules(session.header, { knownEventTypes: host.knownEventTypes });
  judges.set(session, rules);
  for (const event of eventsFrom(session, rules.seq)) rules.accept(event);

  const [finding] = rules.preview(drafts);
  if (finding?.rule === 'surface/tool-pairing') {
    const reason = `The span separates a tool call from its result. ${finding.message} Replace both or neither.`;
    throw new ContextError('splits-tool-call', reason);
  }
  if (finding) throw new ContextError('rule-violation', `The change breaks rule ${finding.rule}. ${finding.message}`);
  askValidator(() => host.checkNext(session, numbered(drafts, session.seq)));
}

/** Has the host judge a small log of its own, as it would judge a stored one. */
export function guardLog(host: HostValidators, drafts: readonly DraftEvent[]): void {
  askValidator(() => host.checkLog(numbered(drafts, 0)));
}

/** Guards a message that goes through the agent's queue, from where the host logs it unchecked. */
export function guardQueued(host: HostValidators, session: HostSession, message: UserMessage): void {
  const data = { target: 'next-turn', start: 0, inserted: [message] };
  guardEvents(host, session, [{ type: 'agent/inbox/spliced', data }]);
  guardLog(host, [appended(message)]);
}

export function appended(message: UserMessage): DraftEvent {
  return { type: 'user/message', data: message, surfaceOp: 'append' };
}

function numbered(drafts: readonly DraftEvent[], firstSeq: number): StoredEvent[] {
  const time = Date.now();
  return drafts.map((draft, index) => ({ ...draft, seq: firstSeq + index, time }));
}

function askValidator(check: () => void): void {
  try {
    check();
  } catch (cause) {
    throw new ContextError('rule-violation', `The host's validator refuses the change: ${sentence(cause)}`, { cause });
  }
}
