import type { DraftEvent } from '../../contracts/rules/session-rules.ts';
import type { UserMessage } from '../../contracts/schemas/message.ts';
import { sentence } from './ask-host.ts';
import { ContextError } from './context-error.ts';
import { conversationOf } from './get-conversation.ts';
import type { HostAgent, HostSession } from './host-types.ts';
import type { HostValidators } from './host-validators.ts';
import { eventsOf, type PricedChange } from './priced-change.ts';

/**
 * Writes a change in one tick, so that the host saves it in one batch. The prompt goes first: should that batch be
 * torn, the user is left with a prompt too many rather than with none.
 */
export function commitChange(host: HostValidators, agent: HostAgent, change: PricedChange): void {
  const { session } = agent;
  const firstSeq = session.seq;
  try {
    for (const { type, data } of change.closing) session.append(type, data);
    if (change.prompt) queueFirst(agent, change.prompt);
    // Numbered only now, since listeners to the queue may have appended events of their own.
    appendAll(host, session, eventsOf(change, session.seq));
  } catch (cause) {
    throw failedWrite(agent, change, firstSeq, cause);
  }
}

/** Only `followup` wakes the agent, and it queues last. In maintenance the wake waits, so the prompt can still move. */
export function queueFirst(agent: HostAgent, prompt: UserMessage): void {
  const { inbox } = agent;
  inbox.remove(prompt.id);
  agent.followup(prompt);
  if (inbox.nextTurn[0]?.id === prompt.id) return;
  inbox.remove(prompt.id);
  inbox.prepend('next-turn', prompt);
}

function appendAll(host: HostValidators, session: HostSession, events: readonly DraftEvent[]): void {
  if (host.hasBatchAppend) session.append(events.map(({ type, data, ...intent }) => [type, data, intent]));
  else for (const { type, data, ...intent } of events) session.append(type, data, intent);
}

function failedWrite(agent: HostAgent, change: PricedChange, firstSeq: number, cause: unknown): ContextError {
  const conversation = conversationOf(agent);
  const written = change.parts.filter(({ carrier }) => conversation.entry(carrier.id)).length;
  const isQueued = written === 0 ? !withdraw(agent, change.prompt) : change.prompt !== undefined;
  const reason = `The host refused a write: ${sentence(cause)}`;
  if (written === 0 && !isQueued) {
    const log = agent.session.seq === firstSeq ? 'nothing' : 'bookkeeping';
    return new ContextError('write-failed', reason, { cause, written: log });
  }
  const state = `${written} of ${change.parts.length} spans were replaced${isQueued ? ', and the prompt is queued' : ''}.`;
  return new ContextError('write-failed', `${reason} ${state}`, { cause, written: 'part' });
}

/** Whether the prompt is now out of the queue. */
function withdraw({ inbox }: HostAgent, prompt: UserMessage | undefined): boolean {
  try {
    if (prompt) inbox.remove(prompt.id);
    return true;
  } catch {
    return false;
  }
}
