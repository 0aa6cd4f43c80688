import { messageOf, type StoredEvent, toCurrentEvent } from '../current-event.ts';
import { fieldsOf } from '../json.ts';
import type { SessionEvent } from '../schemas/event.ts';
import type { Message, UserMessage } from '../schemas/message.ts';
import type { Entry, Mark, Mutable } from './entry.ts';
import { parseMarkId } from './mark-id.ts';
import { PromptQueue } from './prompt-queue.ts';
import { type Round, roundsOf } from './rounds.ts';
import { TurnTracker } from './turn-tracker.ts';

/**
 * The fields of a session's header that a {@link Conversation} keeps.
 *
 * @example
 * const isSubagent = (header: ConversationHeader) => header.origin === 'subagent';
 */
export interface ConversationHeader {
  readonly version: number;
  readonly seedLength?: number;
  readonly origin?: string;
}

/**
 * A prompt that was accepted but has not reached the model, while no turn is running.
 *
 * @example
 * const needsNudge = (unsent: UnsentPrompt | undefined) => unsent?.state === 'queued';
 */
export interface UnsentPrompt {
  readonly message: UserMessage;
  /** `queued` by a replacement, or the outcome of the turn that took it from the queue and ended before logging it. */
  readonly state: string;
  /** The replacement that it was sent with. */
  readonly mark: Mark | undefined;
}

type OpenMark = Mutable<Omit<Mark, 'carriers'>> & { carriers: [Entry, ...Entry[]] };

const KINDS = { assistant: 'reply', tool: 'tool-result', system: 'state', developer: 'state' } as const;

/**
 * An index of a session's messages, rounds and replacements, the same in every format. It takes events that a host
 * has accepted, one at a time, so that keeping it current costs only the new ones.
 *
 * @example
 * const conversation = new Conversation(session.header);
 * for (const event of session.events) conversation.accept(event);
 * const lastRound = conversation.rounds().at(-1);
 */
export class Conversation {
  readonly header: ConversationHeader;
  #seq = 0;
  readonly #surface: Mutable<Entry>[] = [];
  #rounds: Round[] | undefined;
  readonly #entries = new Map<string | number, Entry>();
  readonly #marks: OpenMark[] = [];
  readonly #marksById = new Map<string, OpenMark>();
  readonly #turns = new TurnTracker();
  readonly #queue = new PromptQueue();
  #lastTimeZone: string | undefined;

  constructor(header: ConversationHeader) {
    this.header = header;
  }

  /** The seq of the next event. */
  get seq(): number {
    return this.#seq;
  }

  /** What the model sees, in order. */
  get surface(): readonly Entry[] {
    return this.#surface;
  }

  /** Every replacement, oldest first. */
  get marks(): readonly Mark[] {
    return this.#marks;
  }

  get isRunning(): boolean {
    return this.#turns.running !== undefined;
  }

  /** The number of the last turn, if it has stopped and the log lacks its end. See {@link noteIdle}. */
  get unclosedTurn(): number | undefined {
    return this.#turns.abandoned;
  }

  /** The browser's time zone, as the last prompt with one stated it. */
  get timeZone(): string | undefined {
    return this.#lastTimeZone;
  }

  get unsentPrompt(): UnsentPrompt | undefined {
    if (this.isRunning) return undefined;
    // A turn that completed without logging its prompt was emptied on purpose, by a hook.
    const dropped = this.#queue.claims.findLast(({ turn }) => turn.outcome !== 'completed');
    const message = dropped?.message ?? this.#queue.waiting.find(({ id }) => this.#marksById.has(id));
    return message && { message, state: dropped?.turn.outcome ?? 'queued', mark: this.#marksById.get(message.id) };
  }

  /** The prompts that the running turn has taken from the queue and not logged yet. */
  get enteringPrompts(): UserMessage[] {
    return this.#queue.claims.filter(({ turn }) => turn.outcome === 'running').map(({ message }) => message);
  }

  /** The message with this id or at this seq, replaced or not. */
  entry(idOrSeq: string | number): Entry | undefined {
    return this.#entries.get(idOrSeq);
  }

  /** The rounds that the model sees, in order. */
  rounds(): readonly Round[] {
    return (this.#rounds ??= roundsOf(this.#surface));
  }

  /** Takes the next event, in the spelling of the session's format. */
  accept(stored: StoredEvent): void {
    this.#seq = stored.seq + 1;
    // Nearly all events of a format 0 log are chunks.
    if (stored.type !== 'assistant/chunk') this.#follow(toCurrentEvent(stored, this.header.version));
    // In format 0 a fork starts with an empty queue. Later hosts replay the inherited splices.
    if (this.#seq === this.header.seedLength) this.#queue.clear();
  }

  /**
   * Takes the fact that the agent is idle, which the log may not show: DSH 0.1.0-rc.8 fails to log the end of a turn
   * that is stopped before the model's first byte.
   */
  noteIdle(): void {
    if (this.isRunning) this.#rounds = undefined;
    this.#turns.abandon(this.#seq);
  }

  #follow(event: SessionEvent): void {
    const data = fieldsOf(event.data);
    const message = messageOf(event);
    this.#rounds = undefined;
    if (message) this.#add(event, message);
    else if (event.type === 'turn/start') this.#turns.start(event.seq, Number(data.turn));
    else if (event.type === 'turn/end') this.#turns.end(event.seq, data);
    else if (event.type === 'tool/call') this.#turns.call(data);
    else if (event.type === 'tool/ptc-dispatch') this.#turns.nestedCall(data);
    else if (event.type === 'agent/inbox/spliced') this.#queue.splice(event.seq, data, this.#turns.running);
  }

  #add(event: SessionEvent, message: Message): void {
    const { start, replaced } = this.#spanOf(event);
    const kind = kindOf(message, replaced.length > 0);
    const entry: Mutable<Entry> = {
      id: message.id,
      seq: event.seq,
      kind,
      message,
      event,
      submitted: (this.#queue.submitted(message.id)?.message ?? message).content,
      stretch: replaced[0]?.stretch ?? this.#turns.stretchFor(event.seq, kind === 'prompt'),
      replacedBy: undefined,
      standsFor: undefined,
      mark: undefined,
    };
    this.#entries.set(entry.id, entry).set(entry.seq, entry);
    this.#surface.splice(start, replaced.length, entry);
    for (const old of replaced) old.replacedBy = entry;

    if (kind === 'carrier') entry.mark = this.#markFor(entry, replaced);
    if (replaced.length === 1 && !entry.mark?.removesRounds) entry.standsFor = originalOf(replaced[0]);
    if (kind === 'prompt') this.#notePrompt(entry);
    if (kind === 'tool-result' && replaced.length === 0) this.#turns.result(fieldsOf(event.data));
  }

  #spanOf({ surfaceOp: op }: SessionEvent): { start: number; replaced: Mutable<Entry>[] } {
    if (op === undefined || op === 'append') return { start: this.#surface.length, replaced: [] };
    const start = this.#surface.findLastIndex(({ seq }) => seq === op.startSeq);
    const end = this.#surface.findLastIndex(({ seq }) => seq === op.endSeq);
    if (start === -1 || end < start)
      throw new RangeError(`Seqs ${op.startSeq} to ${op.endSeq} are not on the surface.`);
    return { start, replaced: this.#surface.slice(start, end + 1) };
  }

  #markFor(carrier: Entry, replaced: readonly Entry[]): Mark {
    const { changeId: id = carrier.id, label, plugin = pluginOf(carrier.message) } = parseMarkId(carrier.id) ?? {};
    const removesRounds = replaced.some((entry) => entry.kind === 'prompt' || entry.mark?.removesRounds);
    const begun = this.#marks.at(-1);
    if (begun?.id === id) {
      begun.carriers.push(carrier);
      begun.replaced = begun.replaced.concat(replaced);
      begun.removesRounds ||= removesRounds;
      return begun;
    }
    const firstSeq = this.#queue.submitted(id)?.firstSeq ?? carrier.seq - 1;
    const mark: OpenMark = {
      id,
      plugin,
      label,
      carriers: [carrier],
      replaced,
      removesRounds,
      prompt: undefined,
      firstSeq,
    };
    this.#marks.push(mark);
    this.#marksById.set(id, mark);
    return mark;
  }

  #notePrompt(prompt: Entry): void {
    const { rpcId, clientTimeZone } = fieldsOf(prompt.message.source);
    if (typeof clientTimeZone === 'string') this.#lastTimeZone = clientTimeZone;
    this.#queue.promptLogged();
    // dsh-resend links nothing to its prompt, which simply comes next.
    const isLegacy = typeof rpcId === 'string' && rpcId.startsWith('dsh-resend-');
    const mark = isLegacy
      ? this.#marks.findLast(({ plugin, removesRounds }) => plugin === 'dsh-resend' && removesRounds)
      : this.#marksById.get(prompt.id);
    if (mark) mark.prompt ??= prompt;
  }
}

function kindOf(message: Message, replaces: boolean): Entry['kind'] {
  if (message.role !== 'user') return KINDS[message.role];
  if (replaces) return 'carrier';
  return message.source.kind === 'user' ? 'prompt' : 'context';
}

function originalOf(replaced: Entry | undefined): Entry | undefined {
  const original = replaced?.standsFor ?? replaced;
  return original?.kind === 'reply' || original?.kind === 'tool-result' ? original : undefined;
}

function pluginOf({ source }: Message): string | undefined {
  return source.kind.startsWith('plugin:') ? source.kind.slice('plugin:'.length) : undefined;
}
