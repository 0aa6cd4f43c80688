import { randomUUID } from 'node:crypto';
import type { Conversation, RequestMessage } from './model-request.ts';
import { deltasOf, type ModelWire } from './model-wire.ts';
import type { Completion } from './scripted-reply.ts';

type Block =
  | { type: 'text'; text: string }
  | { type: 'image'; source: { media_type: string; data: string } }
  | { type: 'tool_use'; id: string; name: string; input: unknown }
  | { type: 'tool_result'; tool_use_id: string; content?: Content }
  | { type: 'thinking' | 'tool_addition' | 'tool_removal' };

type Content = string | Block[];

interface WireRequest {
  model: string;
  system?: Content;
  /** DSH sends a change to the system prompt or the tools as a `system` message in the history. */
  messages: { role: 'user' | 'assistant' | 'system'; content: Content }[];
  tools?: { name: string; description: string; input_schema: unknown }[];
  max_tokens?: number;
}

function blocksOf(content: Content = []): Block[] {
  return typeof content === 'string' ? [{ type: 'text', text: content }] : content;
}

function readBlocks(blocks: Block[]): Omit<RequestMessage, 'role'> {
  return {
    text: blocks.map((block) => (block.type === 'text' ? block.text : '')).join(''),
    images: blocks.flatMap((block) =>
      block.type === 'image' ? `data:${block.source.media_type};base64,${block.source.data}` : [],
    ),
    toolCalls: blocks.flatMap((block) =>
      block.type === 'tool_use' ? { id: block.id, name: block.name, arguments: JSON.stringify(block.input) } : [],
    ),
  };
}

/** This wire merges neighbouring prompts and results into one message, so each text or result counts as its own. */
function readUserMessage(blocks: Block[]): RequestMessage[] {
  if (blocks.length === 0) return [{ role: 'user', ...readBlocks([]) }];
  const messages: RequestMessage[] = [];
  for (const block of blocks) {
    const previous = messages.at(-1);
    if (block.type === 'tool_result') {
      messages.push({ role: 'tool', ...readBlocks(blocksOf(block.content)), toolCallId: block.tool_use_id });
    } else if (block.type === 'image' && previous?.role === 'user') {
      previous.images.push(...readBlocks([block]).images);
    } else {
      messages.push({ role: 'user', ...readBlocks([block]) });
    }
  }
  return messages;
}

function readMessage({ role, content }: WireRequest['messages'][number]): RequestMessage[] {
  if (role === 'system') return [];
  if (role === 'user') return readUserMessage(blocksOf(content));
  if (role === 'assistant') return [{ role, ...readBlocks(blocksOf(content)) }];
  throw new Error(`Messages has no role ${JSON.stringify(role)}.`);
}

function read(body: unknown): Conversation {
  const { model, system, messages, tools = [], max_tokens } = body as WireRequest;
  if (max_tokens === undefined) throw new Error('Messages requires max_tokens.');
  const updates = messages.filter(({ role }) => role === 'system').map(({ content }) => content);
  const prompts = [system, ...updates].map((content) => readBlocks(blocksOf(content)).text);
  return {
    model,
    system: prompts.filter((prompt) => prompt !== '').join('\n'),
    messages: messages.flatMap(readMessage),
    tools: tools.map(({ name, description, input_schema }) => ({ name, description, parameters: input_schema })),
    maxTokens: max_tokens,
  };
}

interface StreamedBlock {
  start: object;
  deltas: object[];
}

function streamedBlocks({ reasoning, text, toolCalls }: Completion): StreamedBlock[] {
  const thought: StreamedBlock = {
    start: { type: 'thinking', thinking: '' },
    deltas: [
      ...deltasOf(reasoning).map((piece) => ({ type: 'thinking_delta', thinking: piece })),
      // Some clients send reasoning back as thinking only if it was signed.
      { type: 'signature_delta', signature: 'scripted' },
    ],
  };
  const said: StreamedBlock = {
    start: { type: 'text', text: '' },
    deltas: deltasOf(text).map((piece) => ({ type: 'text_delta', text: piece })),
  };
  const calls = toolCalls.map(({ id, name, arguments: json }) => ({
    start: { type: 'tool_use', id, name, input: {} },
    deltas: deltasOf(json).map((piece) => ({ type: 'input_json_delta', partial_json: piece })),
  }));
  return [...(reasoning ? [thought] : []), ...(text ? [said] : []), ...calls];
}

function stopReason({ maxTokens, toolCalls }: Completion): string {
  if (maxTokens) return 'max_tokens';
  return toolCalls.length > 0 ? 'tool_use' : 'end_turn';
}

function event(type: string, fields: object = {}): string {
  return `event: ${type}\ndata: ${JSON.stringify({ type, ...fields })}\n\n`;
}

function stream(completion: Completion): ReturnType<ModelWire['stream']> {
  const { model, usage } = completion;
  const message = { id: `msg_${randomUUID()}`, type: 'message', role: 'assistant', model, content: [] };
  const blocks = streamedBlocks(completion).flatMap(({ start, deltas }, index) => [
    event('content_block_start', { index, content_block: start }),
    ...deltas.map((delta) => event('content_block_delta', { index, delta })),
    event('content_block_stop', { index }),
  ]);
  return {
    content: [
      event('message_start', { message: { ...message, usage: { input_tokens: usage.inputTokens, output_tokens: 0 } } }),
      // A stall or a cut leaves the last block open, as it does on the other wire.
      ...blocks.slice(0, -1),
    ],
    ending: [
      ...blocks.slice(-1),
      event('message_delta', {
        delta: { stop_reason: stopReason(completion) },
        usage: { output_tokens: usage.outputTokens },
      }),
      event('message_stop'),
    ],
  };
}

/** What DSH speaks by default from 0.1.6. */
export const messagesWire: ModelWire = {
  path: '*/v1/messages',
  read,
  stream,
  errorBody: (message) => ({ type: 'error', error: { type: 'invalid_request_error', message } }),
};
