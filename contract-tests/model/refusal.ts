import type { Conversation, RequestMessage } from './model-request.ts';

const TOOL_NAME = /^[\w-]{1,128}$/;

function isEmpty({ role, text, images, toolCalls }: RequestMessage): boolean {
  // The host itself sends an assistant message with no text after a reply that was all reasoning.
  return role === 'user' && text.trim() === '' && images.length === 0 && toolCalls.length === 0;
}

function messageRefusal(messages: RequestMessage[]): string | undefined {
  const unanswered = new Set<string>();
  const noResult = (): string => `tool call "${[...unanswered][0]}" is not followed by its result`;
  for (const [index, message] of messages.entries()) {
    if (message.role === 'tool') {
      if (unanswered.delete(message.toolCallId ?? '')) continue;
      return `message ${index + 1} is a result for "${message.toolCallId}", which the message before it did not call`;
    }
    if (unanswered.size > 0) return noResult();
    if (isEmpty(message)) return `message ${index + 1} (${message.role}) is empty`;
    for (const call of message.toolCalls) unanswered.add(call.id);
  }
  return unanswered.size > 0 ? noResult() : undefined;
}

/** Why a real provider would answer this request with 400, or undefined if it would not. */
export function refusalOf({ messages, tools }: Conversation): string | undefined {
  if (messages.length === 0) return 'the request has no messages';
  const misnamed = tools.find((tool) => !TOOL_NAME.test(tool.name));
  if (misnamed) return `tool name "${misnamed.name}" does not match ${TOOL_NAME.source}`;
  return messageRefusal(messages);
}
