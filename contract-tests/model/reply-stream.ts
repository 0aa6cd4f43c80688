import { randomUUID } from 'node:crypto';
import type { ModelRequest } from './model-request.ts';
import type { ModelWire } from './model-wire.ts';
import type { Completion, Reply } from './scripted-reply.ts';

const CHARACTERS_PER_TOKEN = 4;

function estimateTokens(...texts: string[]): number {
  return Math.ceil(texts.reduce((sum, text) => sum + text.length, 0) / CHARACTERS_PER_TOKEN);
}

function complete(reply: Reply, request: ModelRequest): Completion {
  const { reasoning = '', text = '', maxTokens = false } = reply;
  const toolCalls = (reply.toolCalls ?? []).map(({ id, name, arguments: input = {} }) => ({
    id: id ?? `call_${randomUUID()}`,
    name,
    arguments: typeof input === 'string' ? input : JSON.stringify(input),
  }));
  const usage = reply.usage ?? {
    inputTokens: estimateTokens(request.system, ...request.messages.map((message) => message.text)),
    outputTokens: estimateTokens(reasoning, text, ...toolCalls.map((call) => call.arguments)),
  };
  return { model: request.model, reasoning, text, toolCalls, usage, maxTokens };
}

/** The body of a streamed reply, with its stall or cut. */
export function replyStream(wire: ModelWire, reply: Reply, request: ModelRequest): ReadableStream<Uint8Array> {
  const { content, ending } = wire.stream(complete(reply, request));
  const encoder = new TextEncoder();
  return new ReadableStream({
    start(controller): void {
      for (const event of content) controller.enqueue(encoder.encode(event));
    },
    async pull(controller): Promise<void> {
      await (reply.stall === true ? new Promise(() => undefined) : reply.stall);
      if (!reply.cutOff) controller.enqueue(encoder.encode(ending.join('')));
      controller.close();
    },
  });
}
