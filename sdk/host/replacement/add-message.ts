import { randomUUID } from 'node:crypto';
import type { UserMessage } from '../../contracts/schemas/message.ts';
import { sentence } from './ask-host.ts';
import { attachmentsOf, checkAttachments } from './check-attachments.ts';
import { ContextError } from './context-error.ts';
import { pluginSource } from './format-spelling.ts';
import { assertStillLive, flush } from './hold-agent.ts';
import type { SessionContext } from './host-types.ts';
import { loadValidators } from './host-validators.ts';
import { type MessageContent, toBlocks } from './message-content.ts';
import { wakeAgent } from './session-access.ts';
import { guardQueued } from './write-guard.ts';

/**
 * What {@link addMessage} takes.
 *
 * @example
 * const request: MessageRequest = { sessionId, plugin: 'my-plugin', content: 'The build failed.', startTurn: true };
 */
export interface MessageRequest {
  sessionId: string;
  /** The plugin's package name, stored as the message's source. */
  plugin: string;
  content: MessageContent;
  /** Gives the message a turn of its own, after any queued prompts. By default it joins the model's next request. */
  startTurn?: boolean;
  /** Calls the message off, up to the moment it is written. */
  signal?: AbortSignal;
}

/**
 * Adds a message from the plugin to what the model sees. It goes through the agent's queue, so it is safe at any
 * time: before the first turn, during a tool call, or in a cold session.
 *
 * @returns The message's id, once it is on disk.
 * @throws A {@link ContextError}.
 * @example
 * await addMessage(ctx, { sessionId, plugin: 'my-plugin', content: 'The user prefers metric units.' });
 */
export async function addMessage(ctx: SessionContext, request: MessageRequest): Promise<string> {
  const { sessionId, signal } = request;
  const host = await loadValidators(ctx);
  const content = toBlocks(request.content, 'content');
  const message: UserMessage = {
    id: randomUUID(),
    role: 'user',
    content,
    source: pluginSource(host.format, request.plugin),
  };

  const agent = await wakeAgent(ctx, sessionId, signal);
  await checkAttachments(ctx, agent.session, attachmentsOf(content), signal);
  assertStillLive(ctx, agent, signal);
  guardQueued(host, agent.session, message);
  try {
    if (request.startTurn) agent.followup(message);
    else agent.inject(message);
  } catch (cause) {
    throw new ContextError('write-failed', `The host refused the message: ${sentence(cause)}`, { cause });
  }
  await flush(ctx, agent.session);
  return message.id;
}
