import type { Conversation, OfferedTool, RequestMessage } from './model-request.ts';
import { deltasOf, type ModelWire } from './model-wire.ts';
import type { Completion } from './scripted-reply.ts';

interface WireMessage {
  role: RequestMessage['role'] | 'system';
  content?: string | { text?: string; image_url?: { url: string } }[] | null;
  tool_calls?: { id: string; function: { name: string; arguments: string } }[];
  tool_call_id?: string;
}

interface WireRequest {
  model: string;
  messages: WireMessage[];
  tools?: { function: OfferedTool }[];
  max_tokens?: number;
}

function readMessage({ content, tool_calls = [], tool_call_id }: WireMessage): Omit<RequestMessage, 'role'> {
  const parts = typeof content === 'string' ? [{ text: content }] : (content ?? []);
  return {
    text: parts.map((part) => part.text ?? '').join(''),
    images: parts.flatMap((part) => ('image_url' in part && part.image_url ? [part.image_url.url] : [])),
    toolCalls: tool_calls.map((call) => ({ id: call.id, ...call.function })),
    ...(tool_call_id === undefined ? {} : { toolCallId: tool_call_id }),
  };
}

function read(body: unknown): Conversation {
  const { model, messages, tools = [], max_tokens } = body as WireRequest;
  const system = messages.filter(({ role }) => role === 'system').map((message) => readMessage(message).text);
  return {
    model,
    system: system.join('\n'),
    messages: messages.flatMap((message) =>
      message.role === 'system' ? [] : [{ role: message.role, ...readMessage(message) }],
    ),
    tools: tools.map((tool) => tool.function),
    maxTokens: max_tokens,
  };
}

function finishReason({ maxTokens, toolCalls }: Completion): string {
  if (maxTokens) return 'length';
  return toolCalls.length > 0 ? 'tool_calls' : 'stop';
}

function stream(completion: Completion): ReturnType<ModelWire['stream']> {
  const { model, reasoning, text, toolCalls, usage } = completion;
  const event = (fields: object): string =>
    `data: ${JSON.stringify({ object: 'chat.completion.chunk', model, ...fields })}\n\n`;
  const deltas = [
    { role: 'assistant' },
    ...deltasOf(reasoning).map((piece) => ({ reasoning_content: piece })),
    ...deltasOf(text).map((piece) => ({ content: piece })),
    ...toolCalls.flatMap(({ id, name, arguments: json }, index) => [
      { tool_calls: [{ index, id, type: 'function', function: { name, arguments: '' } }] },
      ...deltasOf(json).map((piece) => ({ tool_calls: [{ index, function: { arguments: piece } }] })),
    ]),
  ];
  const last = {
    choices: [{ index: 0, delta: {}, finish_reason: finishReason(completion) }],
    usage: {
      prompt_tokens: usage.inputTokens,
      completion_tokens: usage.outputTokens,
      total_tokens: usage.inputTokens + usage.outputTokens,
    },
  };
  return {
    content: deltas.map((delta) => event({ choices: [{ index: 0, delta, finish_reason: null }] })),
    ending: [event(last), 'data: [DONE]\n\n'],
  };
}

export const chatCompletionsWire: ModelWire = {
  path: '*/chat/completions',
  read,
  stream,
  errorBody: (message) => ({ error: { type: 'invalid_request_error', message } }),
};
