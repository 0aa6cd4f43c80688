import { isKnownFormat } from '../../contracts/formats.ts';
import type { Conversation } from '../../contracts/replacement/conversation.ts';
import type { UserMessage } from '../../contracts/schemas/message.ts';
import type { HostContext } from '../context.ts';
import { reportFault } from '../report-fault.ts';
import { attachmentsOf, checkAttachments } from './check-attachments.ts';
import { queueFirst } from './commit-change.ts';
import { ContextError } from './context-error.ts';
import { conversationOf, getConversation } from './get-conversation.ts';
import { assertStillLive, flush, holdAgent } from './hold-agent.ts';
import type { HostAgent, SessionContext } from './host-types.ts';
import { loadValidators } from './host-validators.ts';
import { wakeAgent } from './session-access.ts';
import { guardQueued } from './write-guard.ts';

interface AgentEvents {
  on(event: 'agent/created', listener: (created: { agent: HostAgent }) => void): unknown;
}

/**
 * Call this in `apply` if your replacements send prompts. A turn takes its prompt from the queue before it logs it,
 * and the host forgets the prompt if it is killed in between. This puts it back, first in the queue, when the
 * session is next opened. Like any queued prompt after a restart, it then waits for the user.
 *
 * @example
 * export default definePlugin({ name: 'my-plugin', apply: (ctx) => requeueAfterCrash(ctx) });
 */
export function requeueAfterCrash(ctx: Pick<HostContext, 'logger'>): void {
  // Synchronous, so that the prompt is back before the one that woke the session is queued.
  (ctx as unknown as AgentEvents).on('agent/created', ({ agent }) => {
    if (!isKnownFormat(agent.session.header.version)) return;
    try {
      const unsent = conversationOf(agent).unsentPrompt;
      if (unsent?.mark && unsent.state === 'interrupted') agent.inbox.prepend('next-turn', unsent.message);
    } catch (error) {
      // A throw from here would keep the session from opening.
      reportFault(ctx, 'A prompt could not be put back in the queue', error);
    }
  });
}

/**
 * Starts the turn of a conversation's `unsentPrompt`.
 *
 * @throws A {@link ContextError}: `message-not-found` if that message is not, or no longer, the unsent prompt.
 * @example
 * const { unsentPrompt } = await getConversation(ctx, sessionId);
 * if (unsentPrompt) await sendUnsentPrompt(ctx, { sessionId, messageId: unsentPrompt.message.id });
 */
export async function sendUnsentPrompt(
  ctx: SessionContext,
  { sessionId, messageId, signal }: { sessionId: string; messageId: string; signal?: AbortSignal },
): Promise<void> {
  const host = await loadValidators(ctx);
  unsentMessage(await getConversation(ctx, sessionId), messageId);
  const agent = await wakeAgent(ctx, sessionId, signal);
  const { session } = agent;
  await holdAgent(agent, signal, async (held) => {
    const { content } = unsentMessage(conversationOf(agent), messageId);
    await checkAttachments(ctx, session, attachmentsOf(content), held);
    assertStillLive(ctx, agent, held);
    const message = unsentMessage(conversationOf(agent), messageId);
    // Under another id, since it may be in the queue already.
    guardQueued(host, session, { ...message, id: 'unsent' });
    queueFirst(agent, message);
    await flush(ctx, session);
  });
}

function unsentMessage({ unsentPrompt }: Conversation, messageId: string): UserMessage {
  if (unsentPrompt?.message.id === messageId) return unsentPrompt.message;
  throw new ContextError('message-not-found', `The session has no unsent prompt ${JSON.stringify(messageId)}.`);
}
