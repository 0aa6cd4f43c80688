import { isKnownFormat } from '../../contracts/formats.ts';
import { Conversation } from '../../contracts/replacement/conversation.ts';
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
  const conversation = indexFor(events, meta);
  for (const event of events.slice(conversation.seq)) conversation.accept(event);
  return conversation;
}

export function conversationOf({
  session,
  status,
}: {
  session: HostSession;
  status: string | undefined;
}): Conversation {
  const conversation = indexFor(session, session.header);
  for (const event of eventsFrom(session, conversation.seq)) conversation.accept(event);
  if (status === 'idle') conversation.noteIdle();
  return conversation;
}

function indexFor(log: object, header: HostHeader): Conversation {
  if (!isKnownFormat(header.version)) throw unknownFormat(header.version);
  const conversation = indexes.get(log) ?? new Conversation(header);
  indexes.set(log, conversation);
  return conversation;
}
