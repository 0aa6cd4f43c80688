import type { ModelRequest, RequestedToolCall } from './model-request.ts';

/** What the model says once the script has run out. */
export const UNSCRIPTED_TEXT = 'Reply from the scripted model.';

/**
 * What the model answers to one request.
 *
 * @example
 * session.script({ toolCalls: [{ name: 'read', arguments: { file_path: 'a.txt' } }] }, { text: 'Done.' });
 */
export interface Reply {
  reasoning?: string;
  text?: string;
  /** `arguments` is sent as JSON; a string is sent as it is, so it can be malformed. */
  toolCalls?: { name: string; arguments?: unknown; id?: string }[];
  /** By default, a token for every four characters. */
  usage?: Usage;
  /** End as if the output limit were reached. */
  maxTokens?: boolean;
  /** Stream the content, then wait before finishing: for the promise, or with `true` until the host cancels. */
  stall?: true | Promise<unknown>;
  /** Stream the content, then close the stream without finishing. */
  cutOff?: boolean;
  /** Answer with an HTTP error. The host retries 429 and 5xx, taking the next reply. */
  fail?: { status: number; message?: string };
}

export interface Usage {
  inputTokens: number;
  outputTokens: number;
}

/** A reply, or a function that makes one from the request. */
export type ScriptStep = Reply | ((request: ModelRequest) => Reply | Promise<Reply>);

/** A reply with its defaults filled in, for a wire to spell. */
export interface Completion {
  model: string;
  reasoning: string;
  text: string;
  toolCalls: RequestedToolCall[];
  usage: Usage;
  maxTokens: boolean;
}
