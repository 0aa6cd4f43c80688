import type { StoredEvent } from '../../contracts/current-event.ts';
import { isKnownFormat } from '../../contracts/formats.ts';
import { Conversation } from '../../contracts/replacement/conversation.ts';
import { ContextError } from './context-error.ts';
import { unknownFormat } from './format-spelling.ts';
import { eventsFrom, type HostHeader, type HostSession, service, type SessionContext } from './host-types.ts';
import { readStored } from './session-access.ts';

// Only a cache: each copy of the SDK may have its own, and an index goes when the host lets go of the log.
const indexes = new WeakMap<object, Conversation>();

/**
 * The messages, rounds and marks of a session as they are now. A session that is not live is read from storage and
 * stays asleep. Ask again after any await: the index of a live session is shared, and moves on with each call.
 *
 * @example
 * const conversation = await getConversation(ctx, sessionId);
 * const lastPrompt = conversation.rounds().at(-1)?.prompt;
 */
export async function getConversation(ctx: SessionContext, sessionId: string): Promise<Conversation> {
  const live = service(ctx, 'sessions').get(sessionId);
  if (live) return conversationOf({ session: live, status: service(ctx, 'agents').get(sessionId)?.status });

  const { meta, events } = await readStored(ctx, sessionId);
  return indexOf(events, meta, (seq) => events.slice(seq));
}

export function conversationOf({
  session,
  status,
}: {
  session: HostSession;
  status: string | undefined;
}): Conversation {
  const conversation = indexOf(session, session.header, (seq) => eventsFrom(session, seq));
  if (status === 'idle') conversation.noteIdle();
  return conversation;
}

function indexOf(log: object, header: HostHeader, readFrom: (seq: number) => readonly StoredEvent[]): Conversation {
  if (!isKnownFormat(header.version)) throw unknownFormat(header.version);
  const conversation = indexes.get(log) ?? new Conversation(header);
  const events = readFrom(conversation.seq);
  try {
    for (const event of events) conversation.accept(event);
  } catch (cause) {
    // The host logs whatever a plugin appends. An index that went on past such an event would be wrong.
    indexes.delete(log);
    const reason = `Event ${conversation.seq - 1} of the session is malformed. "dsh-kit session check" says how.`;
    throw new ContextError('rule-violation', reason, { cause });
  }
  indexes.set(log, conversation);
  return conversation;
}
