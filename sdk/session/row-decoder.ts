import type { StoredEvent } from '../contracts/current-event.ts';
import { SINCE } from '../contracts/formats.ts';
import { fieldsOf, isRecord, type JsonRecord, quote } from '../contracts/json.ts';
import { EVENT_RULES, type SessionFinding } from '../contracts/rules/finding.ts';
import { CitationRanges } from './citation-ranges.ts';
import { snapshotFault, type StoredHeader } from './header.ts';
import { parseLine, syntaxProblem } from './json-line.ts';
import { LegacyEvents, legacyProblem } from './legacy-events.ts';
import { limitFault, MAX_DROPPED_LINES } from './limits.ts';
import { LogFault, RESTORE_FIX } from './log-fault.ts';
import { isPackedType, memberEvent, membersOf, type PackedRow, packedRowProblem } from './packed-rows.ts';

/** One line of a log. For a packed row, `event` is the first of its `count` members. */
export interface Row {
  line: number;
  count: number;
  event: StoredEvent;
  packed: PackedRow | undefined;
}

export interface DecodeOptions {
  /** False for a host that predates range-encoded citations. */
  readsRanges?: boolean;
}

function notAnEvent(text: string): string {
  if (text.trim() === '') return 'is blank';
  const problem = syntaxProblem(text);
  return problem === undefined ? 'is not an event' : `is not JSON: ${problem}`;
}

/** Turns the lines after the header into events, and tells a torn tail from corruption as the host does. */
export class RowDecoder {
  readonly findings: SessionFinding[] = [];
  /** The first bad row outside a complete frame. The host drops it and all that follows, unless a turn ends later. */
  badRow: { line: number; problem: string } | undefined;
  readonly #packsRows: boolean;
  readonly #legacy: LegacyEvents | undefined;
  readonly #ranges: CitationRanges | undefined;
  #seq = 0;

  constructor(header: StoredHeader, { readsRanges = true }: DecodeOptions) {
    this.#packsRows = header.version < SINCE.embeddedStreams;
    this.#legacy = header.version === 0 ? new LegacyEvents(header.id) : undefined;
    this.#ranges = readsRanges ? new CitationRanges() : undefined;
  }

  decode(text: string, line: number, sealed: boolean): Row | undefined {
    if (!this.badRow) {
      const row = this.#toRow(text, line);
      if (typeof row !== 'string') return row;
      this.badRow = { line, problem: row };
    }
    if (line - this.badRow.line > MAX_DROPPED_LINES) {
      const { line: first, problem } = this.badRow;
      throw limitFault(`Line ${first} ${problem}, and more than ${MAX_DROPPED_LINES} lines follow it.`, first);
    }
    // The host stumbles over a row of `null` wherever it stands.
    const isFinal = sealed || text.trim() === 'null';
    if (!isFinal && !(text.includes('turn/end') && fieldsOf(parseLine(text)).type === 'turn/end')) return undefined;
    const fix = this.badRow.problem === 'is blank' ? 'Delete the blank line.' : RESTORE_FIX;
    throw new LogFault('log/row', `Line ${this.badRow.line} ${this.badRow.problem}.`, fix, this.badRow.line);
  }

  /** The row, or what is wrong with the line. */
  #toRow(text: string, line: number): Row | string {
    const value = parseLine(text);
    if (!isRecord(value)) return notAnEvent(text);
    if (line === 2 && 'type' in value && !['seq', 'seq0', 'time', 'time0'].some((key) => key in value)) {
      throw snapshotFault('its events have no seq or time', line);
    }

    let row: Row;
    if (this.#packsRows && isPackedType(value.type)) {
      const problem = packedRowProblem(value);
      if (problem !== undefined) return `is a malformed packed row: row${problem}`;
      const packed = value as unknown as PackedRow;
      row = { line, count: membersOf(packed).length, event: memberEvent(packed, 0, packed.time0), packed };
    } else {
      row = { line, count: 1, event: value as StoredEvent, packed: undefined };
    }
    if (row.event.seq !== this.#seq) return `has seq ${quote(row.event.seq)} where ${this.#seq} is due`;
    if (!row.packed && value.type !== 'assistant/chunk') this.#restore(value, line);
    this.#seq += row.count;
    return row;
  }

  #restore(event: JsonRecord, line: number): void {
    const cited = event.sourceEventSeqs;
    if (this.#ranges && Array.isArray(cited) && cited.some(Array.isArray)) {
      event.sourceEventSeqs = this.#ranges.expand(cited, this.#seq, line);
    }
    if (!this.#legacy) return;
    const problem = legacyProblem(event);
    if (problem === undefined) return this.#legacy.upgrade(event);
    const message = `In ${event.type as string}, data${problem}.`;
    const rule = 'event/payload';
    this.findings.push({
      rule,
      severity: 'error',
      refusedBy: 'host',
      seq: this.#seq,
      line,
      message,
      fix: EVENT_RULES[rule],
    });
  }
}
