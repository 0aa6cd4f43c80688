import type { Entry } from './entry.ts';

/**
 * A person's prompt and everything that answered it, up to the next prompt.
 *
 * @example
 * const spanOf = ({ prompt, last }: Round) => ({ from: prompt.id, to: last.id });
 */
export interface Round {
  readonly prompt: Entry;
  /** In the model's order, from `prompt` to `last`. */
  readonly entries: readonly Entry[];
  readonly last: Entry;
  /** How its last turn ended. See {@link Stretch.outcome}. */
  readonly outcome: string;
}

/**
 * Groups entries, in the model's order, into rounds. Messages whose prompt was compacted or replaced belong to none.
 *
 * @example
 * const [oldVersion, ...droppedRounds] = roundsOf(mark.replaced);
 */
export function roundsOf(entries: readonly Entry[]): Round[] {
  const groups: [Entry, ...Entry[]][] = [];
  let open: Entry[] | undefined;
  for (const entry of entries) {
    if (entry.kind === 'prompt') {
      const group: [Entry] = [entry];
      groups.push(group);
      open = group;
    } else if (entry.mark?.removesRounds) {
      open = undefined;
    } else {
      open?.push(entry);
    }
  }
  return groups.map(toRound);
}

/** Context that follows the round's last turn was injected for the next prompt, so it is left out. */
function toRound(group: readonly [Entry, ...Entry[]]): Round {
  const [prompt] = group;
  const { stretch } = group.findLast(({ kind }) => kind !== 'context' && kind !== 'state') ?? prompt;
  const end = group.findLastIndex((entry) => entry.stretch === stretch && entry.kind !== 'state');
  return { prompt, entries: group.slice(0, end + 1), last: group[end] ?? prompt, outcome: stretch.outcome };
}
