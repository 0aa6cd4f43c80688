import { SINCE } from '../formats.ts';
import { isCount, quote } from '../json.ts';
import type { LoggedEvent, LogState } from './log-state.ts';
import { chunkRunAt } from './stream.ts';

const NONE: readonly number[] = [];

function listProblem(cited: unknown, event: LoggedEvent): string | undefined {
  if (!Array.isArray(cited)) return `must be a list, not ${quote(cited)}`;
  if (cited.length === 0 && event.type !== 'assistant/message') return 'is empty';
  let previous = -1;
  let isRising = true;
  for (const seq of cited) {
    if (Array.isArray(seq)) return `holds the range ${quote(seq)}, which the host cannot expand`;
    if (!isCount(seq) || seq >= event.seq) return `holds ${quote(seq)}, which is not an earlier seq`;
    isRising &&= seq > previous;
    previous = seq;
  }
  return isRising || new Set(cited).size === cited.length ? undefined : 'holds a seq twice';
}

/** The event's citations, or `undefined` after reporting that they are malformed. */
export function readCitations(log: LogState, event: LoggedEvent): readonly number[] | undefined {
  const cited = event.sourceEventSeqs;
  if (cited === undefined) return NONE;
  const isForbidden = event.type === 'assistant/message' && log.format >= SINCE.embeddedStreams;
  const problem = isForbidden ? 'is forbidden on an assistant message' : listProblem(cited, event);
  if (problem === undefined) return cited as number[];
  log.report('surface/citations', `sourceEventSeqs ${problem}.`, SINCE.always);
  return undefined;
}

/** The migration folds chunks into their message, and so cannot renumber a reference to one. */
export function checkNoChunkIsCited(log: LogState, cited: readonly number[]): void {
  const chunk = cited.find((seq) => chunkRunAt(log, seq));
  if (chunk === undefined) return;
  log.report('surface/citations', `The event cites seq ${chunk}, which is an assistant/chunk.`, SINCE.embeddedStreams);
}
