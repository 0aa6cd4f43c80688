import { isCount } from '../contracts/json.ts';
import { limitFault, MAX_RANGE_MEMBERS } from './limits.ts';

/** Expands the `[first, last]` pairs that later writers put in `sourceEventSeqs`, within one budget for the log. */
export class CitationRanges {
  #members = 0;

  /** A list with ranges must rise, and end before its event. Any other is left as it is, for the rules to report. */
  expand(cited: readonly unknown[], seq: number, line: number): readonly unknown[] {
    const seqs: number[] = [];
    let previous = -1;
    for (const entry of cited) {
      const [first, last, extra] = Array.isArray(entry) ? (entry as unknown[]) : [entry, entry];
      if (!isCount(first) || !isCount(last) || extra !== undefined) return cited;
      if (first <= previous || last < first || last >= seq) return cited;
      this.#members += last - first + 1;
      if (this.#members > MAX_RANGE_MEMBERS) {
        throw limitFault(`The log's citation ranges stand for more than ${MAX_RANGE_MEMBERS} seqs.`, line);
      }
      for (let member = first; member <= last; member++) seqs.push(member);
      previous = last;
    }
    return seqs;
  }
}
