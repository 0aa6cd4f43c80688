import { EventEmitter } from 'node:events';
import { http, HttpResponse, type HttpHandler } from 'msw/http';
import { chatCompletionsWire } from './chat-completions-wire.ts';
import { messagesWire } from './messages-wire.ts';
import type { Conversation, ModelRequest } from './model-request.ts';
import type { ModelWire } from './model-wire.ts';
import { refusalOf } from './refusal.ts';
import { replyStream } from './reply-stream.ts';
import { UNSCRIPTED_TEXT, type Reply, type ScriptStep } from './scripted-reply.ts';

const WIRES: ModelWire[] = [chatCompletionsWire, messagesWire];
// No header marks a title request. Its output limit is a setting that may change, so its opening words count too.
const TITLE_MAX_TOKENS = 64;
const TITLE_PROMPT = 'Generate the session title from';
const TITLE_REPLY: Reply = { text: 'Scripted session' };

function asksForTitle({ tools, messages, maxTokens }: Conversation): boolean {
  if (tools.length > 0) return false;
  return maxTokens === TITLE_MAX_TOKENS || messages.some(({ text }) => text.startsWith(TITLE_PROMPT));
}

function readRequest(wire: ModelWire, { url, headers }: Request, body: unknown): ModelRequest {
  const conversation = wire.read(body);
  let purpose: ModelRequest['purpose'] = 'turn';
  if (headers.has('x-deepseek-harness-compact')) purpose = 'compaction';
  else if (asksForTitle(conversation)) purpose = 'title';
  const sessionId = headers.get('x-deepseek-harness-session-id') ?? undefined;
  const sent = { path: new URL(url).pathname, headers: Object.fromEntries(headers), body };
  return { ...conversation, ...sent, sessionId, purpose, refusal: refusalOf(conversation) };
}

/**
 * A model that says what it is told to, records every request, and refuses what a real provider refuses.
 *
 * @example
 * const model = new ScriptedModel();
 * model.script({ text: 'Hello.' });
 * setupServer(...model.handlers).listen();
 */
export class ScriptedModel extends EventEmitter<{ request: [ModelRequest] }> {
  /** Every request, in order, titles included. */
  readonly requests: ModelRequest[] = [];
  readonly handlers: HttpHandler[] = WIRES.map((wire) =>
    http.post(wire.path, ({ request }) => this.#answer(wire, request)),
  );
  /** Answers when no script is left. */
  fallback: ScriptStep = { text: UNSCRIPTED_TEXT };
  readonly #sharedScript: ScriptStep[] = [];
  readonly #sessionScripts = new Map<string | undefined, ScriptStep[]>();

  /** Queues replies for any session that has no script of its own, such as a child agent or a headless run. */
  script(...steps: ScriptStep[]): void {
    this.#sharedScript.push(...steps);
  }

  /** Queues replies for one session. */
  scriptSession(sessionId: string, ...steps: ScriptStep[]): void {
    this.#sessionScripts.set(sessionId, [...(this.#sessionScripts.get(sessionId) ?? []), ...steps]);
  }

  /** Drops the replies that no request has taken, and returns them. */
  clearScripts(): ScriptStep[] {
    const unused = [...this.#sharedScript.splice(0), ...[...this.#sessionScripts.values()].flat()];
    this.#sessionScripts.clear();
    return unused;
  }

  #nextStep({ purpose, sessionId }: ModelRequest): ScriptStep {
    if (purpose === 'title') return TITLE_REPLY;
    return this.#sessionScripts.get(sessionId)?.shift() ?? this.#sharedScript.shift() ?? this.fallback;
  }

  async #answer(wire: ModelWire, incoming: Request): Promise<Response> {
    const fail = (status: number, message: string): Response => HttpResponse.json(wire.errorBody(message), { status });
    let request: ModelRequest;
    try {
      request = readRequest(wire, incoming, await incoming.json());
    } catch {
      return fail(400, 'The body is not a request of this protocol.');
    }
    this.requests.push(request);
    this.emit('request', request);
    if (request.refusal) return fail(400, `Invalid request: ${request.refusal}.`);

    const step = this.#nextStep(request);
    const reply = typeof step === 'function' ? await step(request) : step;
    if (reply.fail) return fail(reply.fail.status, reply.fail.message ?? 'Scripted failure.');
    return new HttpResponse(replyStream(wire, reply, request), { headers: { 'content-type': 'text/event-stream' } });
  }
}
