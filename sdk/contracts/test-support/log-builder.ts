import { priceMessage } from '../rules/price.ts';

// oxlint-disable-next-line typescript/no-explicit-any -- tests reach into events to damage them
type Loose = Record<string, any>;

export interface RoundOptions {
  prompt?: string;
  reply?: string;
  /** The number of text deltas in each reply, in formats 0 and 1. */
  deltas?: number;
  tool?: { name: string; arguments: object; text: string; meta?: object };
}

/** Writes a healthy session in the spelling of one format, for tests to damage. */
export class LogBuilder {
  readonly format: number;
  readonly header: Loose & { version: number };
  readonly events: Loose[] = [];
  #turn = 0;
  #step = 0;

  constructor(format: number, id = 'session-1') {
    this.format = format;
    const seeding = format >= 2 ? { isSeeded: false } : {};
    this.header = {
      type: 'session',
      version: format,
      id,
      createdAt: 1,
      cwd: '/project',
      delegationDepth: 0,
      ...seeding,
    };
  }

  get position(): { turn: number; step: number } {
    return { turn: this.#turn, step: this.#step };
  }

  add(type: string, data: unknown, envelope: object = {}): Loose {
    const event = {
      type,
      seq: this.events.length,
      time: 1_800_000_000_000 + 7 * this.events.length,
      data,
      ...envelope,
    };
    this.events.push(event);
    return event;
  }

  first(type: string): Loose {
    return this.events.find((event) => event.type === type) as Loose;
  }

  last(type: string): Loose {
    return this.events.findLast((event) => event.type === type) as Loose;
  }

  pluginSource(plugin: string): object {
    return this.format >= 4 ? { kind: `plugin:${plugin}` } : { kind: 'plugin', plugin };
  }

  message(role: string, text: string, source: object): Loose {
    return { id: `message-${this.events.length}`, role, content: [{ type: 'text', text }], source };
  }

  replaceOp(start: number, end: number): object {
    return this.format >= 3 ? { op: 'replace', startSeq: start, endSeq: end } : { op: 'replace', start, end };
  }

  /** Opens a turn and its first step, up to the request. */
  ask(prompt = 'Hello'): this {
    const message = this.message('user', prompt, { kind: 'user' });
    this.add('agent/inbox/spliced', { target: 'next-turn', start: 0, inserted: [structuredClone(message)] });
    this.add('turn/start', { turn: ++this.#turn });
    this.add('agent/inbox/spliced', { target: 'next-turn', start: 0, removedCount: 1, inserted: [] });
    this.#step = 1;
    this.add('step/start', this.position);
    if (this.#turn === 1 && this.format >= 3) {
      const source = this.format >= 4 ? { kind: 'system-prompt' } : this.pluginSource('@deepseek-ai/dsh-system-prompt');
      this.#addMessage('system/message', this.message('system', 'Be brief.', source));
    }
    this.add('user/message', message, { surfaceOp: 'append' });
    if (this.#turn === 1) {
      const header = { config: { provider: 'p', model: 'm' }, ...(this.format < 3 && { system: 'Be brief.' }) };
      this.add('request/header', { header, reason: 'initial' });
    }
    return this;
  }

  reply(block: Loose, deltas = 3): this {
    const usage = { inputTokens: 10, outputTokens: deltas };
    const chunks = [
      { type: 'block-start', index: 0, blockType: block.type },
      ...Array.from({ length: deltas }, (_, n) => ({
        type: 'text-delta',
        index: 0,
        text: wordAt(this.events.length + n),
      })),
      { type: 'block-end', index: 0, block: { ...block } },
      { type: 'usage', usage: { ...usage } },
      { type: 'finish', reason: { kind: 'stop' } },
    ];
    const message = {
      ...this.message('assistant', '', { kind: 'model', provider: 'p', model: 'm' }),
      content: [block],
    };
    if (this.format >= 2) {
      this.#addMessage('assistant/message', message, {
        usage,
        stream: chunks.map((chunk) => ({ type: 'chunk', time: 1, chunk })),
      });
    } else {
      const sourceEventSeqs = chunks.map(
        (chunk) => this.add('assistant/chunk', { ...this.position, chunk }).seq as number,
      );
      this.#addMessage('assistant/message', message, { usage }, { sourceEventSeqs });
    }
    return this;
  }

  /** A reply that calls a tool, and the start of that call. */
  call(name = 'read', input: object = {}, deltas = 3): this {
    const call = { name, arguments: JSON.stringify(input) };
    const callId = `call-${this.events.length}`;
    this.reply({ type: 'tool-call', id: callId, ...call }, deltas);
    this.add('tool/call', { ...this.position, callId, ...call });
    return this;
  }

  result(text = 'ok', meta?: object): this {
    const { seq, data } = this.last('tool/call');
    const callId = data.callId as string;
    const result = { toolCallId: callId, content: [{ type: 'text', text }], isError: false };
    const body = this.format >= 4 ? { role: 'tool', ...result } : { content: [{ type: 'tool-result', ...result }] };
    const message = { ...this.message('user', '', { kind: 'tool', callId }), ...body };
    this.#addMessage('tool/result', message, meta && { meta }, { sourceEventSeqs: [seq] });
    return this;
  }

  round({ prompt, reply = 'Hi', deltas = 3, tool }: RoundOptions = {}): this {
    this.ask(prompt);
    if (tool) {
      this.call(tool.name, tool.arguments, deltas).result(tool.text, tool.meta);
      this.add('step/end', this.position);
      this.#step += 1;
      this.add('step/start', this.position);
    }
    this.reply({ type: 'text', text: reply }, deltas);
    this.add('step/end', this.position);
    this.add('turn/end', { turn: this.#turn, reason: { kind: 'completed' } });
    return this;
  }

  /** A correct audit and carrier over the given surface nodes. */
  replace(seqs: number[]): { audit: Loose; carrier: Loose } {
    const [start = 0, end = 0] = [seqs[0], seqs.at(-1)];
    const messages = seqs.map((seq) => (this.events[seq]?.data.message ?? this.events[seq]?.data) as Loose);
    const shadowedTokenCount = messages.reduce((sum, message) => sum + priceMessage(message.content), 0);
    const audit = this.add('compaction/prune', {
      shadowedRange: { start, end },
      shadowedSeqs: seqs,
      shadowedTokenCount,
    });
    const carrier = this.add('user/message', this.message('user', 'Removed.', this.pluginSource('tidy')), {
      surfaceOp: this.replaceOp(start, end),
      sourceEventSeqs: [audit.seq, ...seqs],
    });
    return { audit, carrier };
  }

  /** The seqs of every appended message but the system one. */
  messageSeqs(): number[] {
    const messages = this.events.filter((event) => event.surfaceOp === 'append' && event.type !== 'system/message');
    return messages.map((event) => event.seq as number);
  }

  #addMessage(type: string, message: object, extras?: object, envelope?: object): void {
    this.add(type, { ...this.position, message, ...extras }, { surfaceOp: 'append', ...envelope });
  }
}

/** Varied enough that a log does not compress better than a real one. */
function wordAt(position: number): string {
  return ` ${(Math.imul(position, 2_654_435_761) >>> 8).toString(36)}`;
}
