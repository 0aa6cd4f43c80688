import { messageOf, toCurrentEvent } from '../contracts/current-event.ts';
import { fieldsOf, isName, itemsOf, type JsonRecord } from '../contracts/json.ts';
import { Journal } from '../contracts/rules/journal.ts';
import { Surface } from '../contracts/rules/surface.ts';
import { toolCallsOf } from '../contracts/rules/tools.ts';
import type { SessionEvent } from '../contracts/schemas/event.ts';
import type { SessionHeader } from '../contracts/schemas/header.ts';
import type { Message } from '../contracts/schemas/message.ts';
import type { ToolResultView } from '../contracts/schemas/tool-view.ts';
import { resolveToolView } from '../contracts/tool-views/resolve-tool-view.ts';
import { type StoredHeader, toCurrentHeader } from './header.ts';
import { LogFault, namingFile } from './log-fault.ts';
import { LogFile } from './log-file.ts';

/**
 * One message that the model sees.
 *
 * @example
 * const isCarrier = (entry: TranscriptEntry) => entry.replaces.length > 0;
 */
export interface TranscriptEntry {
  /** `null` for the system prompt of formats 0 to 2, which is no event of its own. */
  seq: number | null;
  message: Message;
  /** The seqs of the messages that this one took the place of. */
  replaces: number[];
  /** For a tool result: its tool, if the log has the call, and its card. */
  tool?: { name: string | undefined; view: ToolResultView };
}

/**
 * A session as the model sees it.
 *
 * @example
 * const lastReply = transcript.entries.findLast((entry) => entry.message.role === 'assistant');
 */
export interface Transcript {
  header: SessionHeader;
  entries: TranscriptEntry[];
}

/** Folds events into entries. It forgives faults, so that a damaged session can still be looked at. */
class TranscriptFold {
  readonly #surface = new Surface(new Journal());
  readonly #entries = new Map<number, TranscriptEntry>();
  readonly #calls = new Map<unknown, JsonRecord>();
  #systemPrompt: unknown;

  add(event: SessionEvent): void {
    const data = fieldsOf(event.data);
    if (event.type === 'request/header') this.#systemPrompt = fieldsOf(data.header).system;
    if (event.type === 'tool/call') this.#calls.set(data.callId, data);
    const stored = messageOf(event);
    if (stored === undefined) return;

    const fields = fieldsOf(stored);
    const message = {
      ...fields,
      content: itemsOf(fields.content).map(fieldsOf),
      source: fieldsOf(fields.source),
    } as Message;
    for (const call of toolCallsOf(message)) this.#calls.set(call.id, call);
    const { startSeq, endSeq } = fieldsOf(event.surfaceOp);
    const shadowed = this.#surface.span(startSeq, endSeq);
    for (const node of shadowed) this.#entries.delete(node.seq);
    this.#surface.insert({ seq: event.seq, tokens: 0, isSpoken: true, calls: undefined, result: undefined }, shadowed);

    const entry: TranscriptEntry = { seq: event.seq, message, replaces: shadowed.map((node) => node.seq) };
    if (message.role === 'tool') {
      const call = this.#calls.get(message.toolCallId);
      const name = isName(call?.name) ? call.name : undefined;
      const { content, isError } = message;
      const input = typeof call?.arguments === 'string' ? call.arguments : undefined;
      entry.tool = {
        name,
        view: resolveToolView({ name: name ?? '', arguments: input, content, meta: data.meta, isError }),
      };
    }
    this.#entries.set(event.seq, entry);
  }

  entries(): TranscriptEntry[] {
    const entries = this.#surface.seqs().flatMap((seq) => this.#entries.get(seq) ?? []);
    if (!isName(this.#systemPrompt)) return entries;
    const content = [{ type: 'text', text: this.#systemPrompt }];
    const message: Message = { id: 'system-prompt', role: 'system', content, source: { kind: 'system-prompt' } };
    return [{ seq: null, message, replaces: [] }, ...entries];
  }
}

/**
 * Reads a log into the messages that the model would see next, with a card for each tool result. A damaged log gives
 * what comes before the damage: `checkSession` says what is wrong. A file that is no log throws a `KitError`.
 *
 * @example
 * const { entries } = await readTranscript('session.jsonl.zstd');
 */
export async function readTranscript(path: string): Promise<Transcript> {
  const file = new LogFile(path);
  const fold = new TranscriptFold();
  try {
    for await (const rows of file.batches()) {
      const { version } = file.header as StoredHeader;
      for (const { event } of rows) {
        if (typeof event.type === 'string' && event.type !== 'assistant/chunk')
          fold.add(toCurrentEvent(event, version));
      }
    }
  } catch (thrown) {
    if (!(thrown instanceof LogFault) || !file.header) throw namingFile(thrown, path);
  }
  return { header: toCurrentHeader(file.header as StoredHeader), entries: fold.entries() };
}
