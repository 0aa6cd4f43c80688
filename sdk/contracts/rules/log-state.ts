import { currentSourceKind, MESSAGE_LISTS, messageOf } from '../current-event.ts';
import { NEWEST_FORMAT, SINCE } from '../formats.ts';
import { fieldsOf, itemsOf, type JsonRecord } from '../json.ts';
import { EVENT_RULES, type EventRule, type SessionFinding } from './finding.ts';
import { Journal } from './journal.ts';
import { Surface } from './surface.ts';
import { eventTypesOf, retiredEventTypes } from './vocabulary.ts';

/** An event whose envelope has passed, in its format's own spelling. */
export interface LoggedEvent {
  type: string;
  seq: number;
  data: unknown;
  surfaceOp?: unknown;
  sourceEventSeqs?: unknown;
  ignorable?: true;
}

/**
 * What the rules need of a header. A live session's `header` and a log's first line both fit.
 *
 * @example
 * const header: RulesHeader = { version: 4 };
 */
export interface RulesHeader {
  readonly version: number;
  readonly seedLength?: number;
  readonly isSeeded?: boolean;
}

/** One rule's look at one event. `data` is the event's data, or no fields if that is not an object. */
export type Check = (log: LogState, data: JsonRecord, event: LoggedEvent) => void;

export interface Step {
  readonly turn: unknown;
  readonly step: unknown;
}

/** Consecutive `assistant/chunk` events of one step. */
export interface ChunkRun extends Step {
  readonly first: number;
  last: number;
}

/** The small values that rules change by plain assignment. A preview works on a shallow copy. */
export class Cursor {
  seq = 0;
  turns = 0;
  turn: { readonly number: unknown } | undefined;
  nextTurn = 1;
  step: Step | undefined;
  nextStep = 1;
  hasHadStep = false;
  /** The seq of the last splice that queued a prompt. */
  queuedAt: number | undefined;
  /** The last request header. */
  request: JsonRecord | undefined;
  compaction: { readonly start: JsonRecord; readonly summarized: boolean } | undefined;
  /** The last audit, which prices only the event right after it. */
  audit: { readonly seq: number; readonly range: JsonRecord; readonly tokens: number } | undefined;
  /** The running total that the history's context projection keeps. */
  projectedTokens = 0;
  /** The chunks of the model request in progress. */
  attemptStart = 0;
  attemptSize = 0;
  attemptFinished = false;
  systemHead: number | undefined;
  isForkMarked = false;
}

/** The plugin that an event names as its writer, in its source or its type. */
export function pluginOf(event: LoggedEvent): string | undefined {
  const listKey = MESSAGE_LISTS.get(event.type);
  const listed = listKey === undefined ? [] : itemsOf(fieldsOf(event.data)[listKey]);
  const message = listed.length === 1 ? listed[0] : messageOf(event);
  const kind = currentSourceKind(fieldsOf(message));
  if (typeof kind === 'string' && kind.startsWith('plugin:')) return kind.slice('plugin:'.length);
  return /^plugin:((?:@[^/]+\/)?[^/]+)/.exec(event.type)?.[1];
}

/** Everything that the rules remember of a log. Its maps and lists change only through `journal`. */
export class LogState {
  readonly header: RulesHeader;
  readonly format: number;
  readonly eventTypes: ReadonlySet<string>;
  readonly retiredTypes: ReadonlySet<string>;
  readonly hostEventTypes: ReadonlySet<string> | undefined;
  readonly journal = new Journal();
  readonly surface = new Surface(this.journal);
  cursor = new Cursor();

  readonly chunkRuns: ChunkRun[] = [];
  /** Chunks that the meter would trip on, by seq. */
  readonly badChunks = new Map<number, string>();
  /** The seq of each block-start that only its block-end can complete, by block index. */
  readonly opaqueBlocks = new Map<unknown, number>();
  readonly toolCalls = new Map<unknown, { readonly block: JsonRecord; readonly started: boolean }>();
  /** The seqs of the messages that a person wrote. */
  readonly prompts = new Map<unknown, true>();
  /** The seq of each appended user message, by its id. */
  readonly userMessages = new Map<unknown, number>();
  /** The ids of the queued messages, in order and as a set. */
  readonly inbox: Record<'next-turn' | 'next-step', unknown[]> = { 'next-turn': [], 'next-step': [] };
  readonly queuedIds = new Map<unknown, true>();
  /** Facts that later events refer to, such as `header 12` or `command c1`. */
  readonly facts = new Map<string, JsonRecord>();
  /** Findings that a later event can still put right, by subject. */
  readonly standing = new Map<string, SessionFinding>();

  /** The event being judged, and the findings so far. */
  event: LoggedEvent = { type: '', seq: 0, data: undefined };
  line: number | undefined;
  findings: SessionFinding[] = [];

  constructor(header: RulesHeader, hostEventTypes: ReadonlySet<string> | undefined) {
    this.header = header;
    this.format = header.version;
    this.eventTypes = eventTypesOf(header.version);
    this.retiredTypes = retiredEventTypes(header.version);
    this.hostEventTypes = hostEventTypes;
  }

  /**
   * The first format whose hosts hold this log to the relationships between events. They are checked at the end of
   * every migration, and on an ordinary load only from format 4.
   */
  get relationshipsSince(): number {
    return Math.min(Math.max(this.format + 1, SINCE.embeddedStreams), NEWEST_FORMAT);
  }

  /** A finding about the current event, which hosts refuse from format `since`. Without `since` it is a risk. */
  finding(rule: EventRule, message: string, since?: number | 'model'): SessionFinding {
    const { seq } = this.event;
    const finding: SessionFinding = { rule, severity: 'warning', seq, message, fix: EVENT_RULES[rule] };
    if (since === 'model') Object.assign(finding, { severity: 'error', refusedBy: 'model' });
    else if (since !== undefined && since <= this.format)
      Object.assign(finding, { severity: 'error', refusedBy: 'host' });
    else if (since !== undefined) Object.assign(finding, { refusedBy: 'upgrade', format: since });
    const plugin = pluginOf(this.event);
    if (this.line !== undefined) finding.line = this.line;
    if (plugin !== undefined) finding.plugin = plugin;
    return finding;
  }

  report(rule: EventRule, message: string, since?: number | 'model'): void {
    this.findings.push(this.finding(rule, message, since));
  }

  /** Reports a broken relationship between events. */
  reportRelationship(rule: EventRule, message: string): void {
    this.report(rule, message, this.relationshipsSince);
  }

  /** Keeps a finding until the log ends, or clears the one kept for this subject. */
  hold(subject: string, finding: SessionFinding | undefined): void {
    if (finding !== undefined || this.standing.size > 0) this.journal.set(this.standing, subject, finding);
  }

  remember(fact: string, value: JsonRecord): void {
    this.journal.set(this.facts, fact, value);
  }
}
