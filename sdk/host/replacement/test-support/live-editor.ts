import { fileURLToPath } from 'node:url';
import type { ModelRequest, TestHost, TestSession } from '../../../../contract-tests/testing.ts';

export const EDITOR_PLUGIN = fileURLToPath(new URL('../../../../fixtures/plugins/sdk/context-editor', import.meta.url));

export interface Outcome {
  value?: any;
  code?: string;
  written?: string;
  message?: string;
}

export interface Description {
  surface: { id: string; seq: number; kind: string; text: string }[];
  rounds: { from: string; to: string; outcome: string }[];
  marks: { id: string; plugin?: string; label?: string; firstSeq: number; prompt?: string }[];
  unsent?: { id: string; state: string };
}

/** Calls the fixture plugin inside a real host, for one session. */
export class LiveEditor {
  readonly host: TestHost;
  readonly session: TestSession;

  constructor(host: TestHost, session: TestSession) {
    this.host = host;
    this.session = session;
  }

  call(method: string, input: object = {}): Promise<Outcome> {
    const call = { method, input: { sessionId: this.session.id, ...input } };
    return this.host.evaluate((ctx, { method, input }) => ctx.get('editor')[method](input), call);
  }

  replace(plan: object): Promise<Outcome> {
    return this.call('replace', { label: 'test', content: 'GONE', ...plan });
  }

  async describe(): Promise<Description> {
    return (await this.call('describe')).value;
  }

  /** The number of events, without waking the session. */
  logLength(): Promise<number> {
    return this.host.evaluate(
      async (ctx, id) => (await ctx.sessionPersistence.inspect(id)).events.length,
      this.session.id,
    );
  }

  /** The context total three ways: the running total that audits adjust, the meter, and the sum of the messages. */
  async totals(): Promise<number[]> {
    await this.session.open();
    return this.host.evaluate((ctx, id) => {
      const session = ctx.sessions.get(id);
      return [
        ctx.sessionProjections.snapshot(session).values.contextBreakdown.messageTokens,
        ctx.tokenMeter.measure(session).surfaceTokens,
        session
          .deriveMessages()
          .reduce((sum: number, message: object) => sum + ctx.tokenMeter.estimateMessage(message), 0),
      ];
    }, this.session.id);
  }
}

/** A request's messages, less the context that the host injects. */
export function spoken(request: ModelRequest | undefined): string[] {
  return (request?.messages ?? [])
    .filter(({ text }) => !text.startsWith('Current runtime context'))
    .map(({ role, text, toolCalls }) => (role === 'tool' ? 'result' : toolCalls.length > 0 ? 'call' : text));
}
