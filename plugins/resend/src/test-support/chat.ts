import { once } from 'node:events';
import type { ModelRequest, ScriptStep, TestHost, TestSession } from 'dsh-plugin-kit/testing';
import { expect } from 'vitest';

/** A request as a list of texts, with `…` for a marker and `edit:` or `revert:` for the heading of a reply. */
function spoken(request: ModelRequest | undefined): string[] {
  return (request?.messages ?? [])
    .filter(
      ({ role, text, toolCalls }) =>
        role !== 'tool' && toolCalls.length === 0 && !text.startsWith('Current runtime context'),
    )
    .map(({ text }) =>
      text
        .replace('[The user withdrew an earlier exchange here.]', '…')
        .replace('[Your previous reply, as edited by the user. This is not a new request.]\n', 'edit:')
        .replace('[Your previous reply. This is not a new request.]\n', 'revert:'),
    );
}

export async function post(host: TestHost, operation: string, body: object): Promise<any> {
  const init = { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) };
  return (await host.fetch(`/api/plugins/resend/${operation}`, init)).json();
}

/** One session of a real host, driven through the plugin's route. */
export class Chat {
  readonly host: TestHost;
  readonly session: TestSession;

  constructor(host: TestHost, session: TestSession) {
    this.host = host;
    this.session = session;
  }

  /** A new session in which Q1 was answered with A1, and so on. */
  static async start(host: TestHost, rounds: number): Promise<Chat> {
    const chat = new Chat(host, await host.createSession());
    for (let round = 1; round <= rounds; round++) {
      chat.session.script({ text: `A${round}` });
      await chat.session.prompt(`Q${round}`);
    }
    return chat;
  }

  get lastRequest(): string[] {
    return spoken(this.session.requests.at(-1));
  }

  post(operation: string, body: object = {}): Promise<any> {
    return post(this.host, operation, { sessionId: this.session.id, ...body });
  }

  /** The value of an operation that must succeed. */
  async call(operation: string, body: object = {}): Promise<any> {
    const reply = await this.post(operation, body);
    if (!reply.ok) throw new Error(`${operation}: ${reply.error.code}: ${reply.error.message}`);
    return reply.value;
  }

  /** Runs an operation that sends a prompt, answers it with `answer`, and gives the request that the model got. */
  async resend(operation: string, body: object, answer = 'again'): Promise<string[]> {
    this.session.script({ text: answer });
    await this.call(operation, body);
    await this.session.waitForTurn();
    return this.lastRequest;
  }

  async nextRequest(): Promise<string[]> {
    await this.session.prompt('next');
    return this.lastRequest;
  }

  /** Prompts and replies as Chat would draw them without the plugin. */
  async rows(): Promise<{ messageId: string; seq: number; text: string }[]> {
    return (await this.session.history()).flatMap(({ event }: any) => {
      const message = event.data.message ?? event.data;
      if (event.surfaceOp !== 'append' || !['user', 'model'].includes(message.source.kind)) return [];
      const texts = message.content.flatMap((block: any) => (block.type === 'text' ? [block.text] : []));
      return [{ messageId: message.id, seq: event.seq, text: texts.join('') }];
    });
  }

  /** What Chat draws once `marks` is applied. */
  async shown(): Promise<string[]> {
    const { hidden, edits } = await this.call('marks');
    return (await this.rows())
      .filter(({ seq }) => !hidden.some(({ from, to }: any) => seq >= from && seq < to))
      .map(({ messageId, text }) => edits.find((edit: any) => edit.messageId === messageId)?.text ?? text)
      .filter((text) => text !== '');
  }

  /** The last prompt or reply that was logged with this text. */
  async find(text: string): Promise<{ messageId: string }> {
    const row = (await this.rows()).findLast((candidate) => candidate.text === text);
    if (!row) throw new Error(`No message reads ${JSON.stringify(text)}.`);
    return { messageId: row.messageId };
  }

  async startStalledTurn(prompt: string, reply: ScriptStep = { stall: true }): Promise<void> {
    this.session.script(reply);
    const before = this.session.requests.length;
    await this.session.send(prompt);
    while (this.session.requests.length === before) await once(this.host.model, 'request');
  }

  /** Waits until the log ends with an event of this type. */
  async waitForEvent(type: string): Promise<void> {
    await expect.poll(async () => (await this.session.history()).at(-1)?.event.type, { timeout: 30_000 }).toBe(type);
  }

  /** Runs `/compact`, and gives its result. */
  async compact(): Promise<{ kind: string; text?: string }> {
    await this.session.open();
    this.session.script({ text: 'Summary.' });
    return this.host.evaluate(
      async (ctx, id) =>
        (await ctx.commands.execute(ctx.agents.get(id), '/compact', [], AbortSignal.timeout(60_000))).result,
      this.session.id,
    );
  }
}
