import { isKnownFormat, NEWEST_FORMAT, SINCE } from '../formats.ts';
import { fieldsOf, quote } from '../json.ts';
import { KitError } from '../kit-error.ts';
import { checksFor } from './checks-by-type.ts';
import { admitEnvelope } from './envelope.ts';
import type { SessionFinding } from './finding.ts';
import { type Check, Cursor, LogState, type RulesHeader } from './log-state.ts';

/**
 * An event that has not been appended yet, in the spelling of the session's format.
 *
 * @example
 * const draft: DraftEvent = { type: 'user/message', data: message, surfaceOp: 'append' };
 */
export interface DraftEvent {
  type: string;
  data: unknown;
  surfaceOp?: unknown;
  sourceEventSeqs?: readonly number[];
}

/** Where a reader found an event. A packed row of `count` chunks is judged by its first. */
export interface RowPosition {
  line: number;
  count: number;
}

const NO_FINDINGS: readonly SessionFinding[] = Object.freeze([]);

/**
 * Judges a session event by event, as its own host and every later migration would. It keeps what later events can
 * refer to, but no message content.
 *
 * @example
 * const rules = new SessionRules(session.header);
 * for (const event of session.events) rules.accept(event);
 * const refusals = rules.preview([audit, carrier]).filter((finding) => finding.refusedBy);
 */
export class SessionRules {
  readonly #log: LogState;
  readonly #checks = new Map<string, readonly Check[]>();

  /** `knownEventTypes` is a host's own list. With it, that host decides which event types are unknown. */
  constructor(header: RulesHeader, options: { knownEventTypes?: ReadonlySet<string> } = {}) {
    if (!isKnownFormat(header.version)) {
      const message = `Session format ${quote(header.version)} is unknown: the kit reads formats 0 to ${NEWEST_FORMAT}.`;
      throw new KitError('environment', message, 'Update dsh-plugin-kit.');
    }
    this.#log = new LogState(header, options.knownEventTypes);
  }

  /** The seq of the next event, which is the number of events so far. */
  get seq(): number {
    return this.#log.cursor.seq;
  }

  /** The number of turns started. */
  get turns(): number {
    return this.#log.cursor.turns;
  }

  /** The seqs of the messages that the model sees, in order. */
  surface(): number[] {
    return this.#log.surface.seqs();
  }

  /** Takes the next event, and returns what is wrong with it whatever may follow. See also {@link finish}. */
  accept(event: unknown, row?: RowPosition): readonly SessionFinding[] {
    const log = this.#log;
    log.line = row?.line;
    const isEvent = admitEnvelope(log, event);
    log.cursor.seq += row?.count ?? 1;
    if (isEvent) {
      const data = fieldsOf(event.data);
      for (const check of this.#checksFor(event.type)) check(log, data, event);
    }
    return log.findings.length === 0 ? NO_FINDINGS : log.findings.splice(0);
  }

  /** What would be wrong if the log ended here, but a later event could put right, such as a split tool call. */
  finish(): SessionFinding[] {
    const log = this.#log;
    const { isSeeded, seedLength = 0 } = log.header;
    const findings = [...log.standing.values()];
    // The last format 0 hosts say `isSeeded` in memory, but write no marker.
    if (isSeeded === true && log.format >= SINCE.embeddedStreams && !log.cursor.isForkMarked) {
      findings.push(
        log.finding('lifecycle/seed', 'The fork does not mark the end of its inherited events.', SINCE.always),
      );
    } else if (seedLength > this.seq) {
      findings.push(
        log.finding('lifecycle/seed', `The fork inherits ${seedLength} events, but has fewer.`, log.format + 1),
      );
    }
    return findings;
  }

  /** What appending `drafts` would cause. It changes nothing, and costs as much as the drafts and their spans. */
  preview(drafts: readonly DraftEvent[]): SessionFinding[] {
    const log = this.#log;
    const { cursor, event, line } = log;
    log.cursor = Object.assign(new Cursor(), cursor);
    try {
      return log.journal.trial(() => {
        const findings = drafts.flatMap((draft) => this.accept({ ...draft, seq: this.seq, time: 0 }));
        const caused = [...log.standing.values()].filter((finding) => (finding.seq ?? 0) >= cursor.seq);
        return [...findings, ...caused];
      });
    } finally {
      Object.assign(log, { cursor, event, line, findings: [] });
    }
  }

  #checksFor(type: string): readonly Check[] {
    let checks = this.#checks.get(type);
    if (!checks) this.#checks.set(type, (checks = checksFor(this.#log, type)));
    return checks;
  }
}
