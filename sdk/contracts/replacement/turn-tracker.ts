import { fieldsOf, itemsOf, type JsonRecord } from '../json.ts';
import type { Mutable, Stretch, ToolRun } from './entry.ts';

type OpenStretch = Mutable<Stretch> & { toolRuns: ToolRun[] };

/** Follows a log's turns, to say which stretch each message lies in. */
export class TurnTracker {
  #open: OpenStretch | undefined;
  #turn = 0;
  #hasPrompt = false;
  readonly #calls = new Map<unknown, JsonRecord>();

  get running(): Stretch | undefined {
    return this.#open?.outcome === 'running' ? this.#open : undefined;
  }

  /** The number of a turn that has stopped, though the log lacks its end. */
  get abandoned(): number | undefined {
    return this.#open && !this.running ? this.#turn : undefined;
  }

  start(seq: number, turn: number): void {
    this.abandon(seq);
    this.#open = { from: seq, to: undefined, outcome: 'running', toolRuns: [] };
    this.#turn = turn;
    this.#hasPrompt = false;
  }

  abandon(nextSeq: number): void {
    if (this.running) Object.assign(this.running, { to: nextSeq, outcome: 'aborted' });
  }

  end(seq: number, data: JsonRecord): void {
    this.#close(seq + 1, String(fieldsOf(data.reason).kind));
    this.#calls.clear();
  }

  stretchFor(seq: number, isPrompt: boolean): Stretch {
    if (this.#open && isPrompt && this.#hasPrompt) {
      this.#close(seq, 'steered');
      this.start(seq, this.#turn);
    }
    this.#hasPrompt ||= isPrompt;
    return this.running ?? { from: seq, to: seq + 1, outcome: 'completed', toolRuns: [] };
  }

  call(data: JsonRecord): void {
    this.#calls.set(data.callId, data);
  }

  result(data: JsonRecord): void {
    const result = fieldsOf(data.message);
    const call = this.#calls.get(result.toolCallId);
    if (call) this.#finish(call.name, String(call.arguments), { ...result, meta: data.meta });
  }

  /** A call made by the model's code is logged as one event, with its arguments parsed. */
  nestedCall(data: JsonRecord): void {
    this.#finish(data.name, JSON.stringify(data.arguments ?? {}), data);
  }

  #finish(name: unknown, json: string, { content, meta, isError }: JsonRecord): void {
    const run = { name: String(name), arguments: json, content: itemsOf(content), meta, isError: isError === true };
    this.#open?.toolRuns.push(run);
  }

  #close(to: number, outcome: string): void {
    if (this.#open) Object.assign(this.#open, { to, outcome });
    this.#open = undefined;
  }
}
