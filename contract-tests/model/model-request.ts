export interface RequestedToolCall {
  id: string;
  name: string;
  /** The JSON text, as the model wrote it. */
  arguments: string;
}

/** One message of a request, in the same terms on every wire. */
export interface RequestMessage {
  role: 'user' | 'assistant' | 'tool';
  text: string;
  /** Data URLs. */
  images: string[];
  toolCalls: RequestedToolCall[];
  /** The call that a `tool` message answers. */
  toolCallId?: string;
}

export interface OfferedTool {
  name: string;
  description: string;
  /** JSON Schema. */
  parameters: unknown;
}

/** What a wire reads out of a request body. */
export interface Conversation {
  model: string;
  system: string;
  messages: RequestMessage[];
  tools: OfferedTool[];
  maxTokens: number | undefined;
}

/** A request that the scripted model received. */
export interface ModelRequest extends Conversation {
  sessionId: string | undefined;
  /** Title requests race with the first turn, so they never take a reply from the script. */
  purpose: 'turn' | 'title' | 'compaction';
  /** The path that it was posted to. */
  path: string;
  headers: Record<string, string>;
  /** The body as it was sent. */
  body: unknown;
  /** Why the model answered 400, if it did. */
  refusal: string | undefined;
}
