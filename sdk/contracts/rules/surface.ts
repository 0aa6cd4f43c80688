import type { JsonRecord } from '../json.ts';
import type { Journal } from './journal.ts';

/** The tool calls of one assistant message, and how many of them lack a result so far. */
export interface OpenCalls {
  readonly ids: ReadonlySet<unknown>;
  readonly unanswered: number;
}

export interface NodeFacts {
  readonly seq: number;
  readonly tokens: number;
  /** False where the node cannot come between a call and its result: empty replies, system and developer state. */
  readonly isSpoken: boolean;
  /** The ids of the calls that an assistant message makes. */
  readonly calls: ReadonlySet<unknown> | undefined;
  /** A tool result's call id, and its data without the content, which a rewrite must keep. */
  readonly result: { readonly callId: unknown; readonly identity: JsonRecord } | undefined;
}

export interface SurfaceNode extends NodeFacts {
  /** Rises along the surface. A replacement takes the rank of the first node it shadows. */
  readonly rank: number;
  previous: SurfaceNode | undefined;
  next: SurfaceNode | undefined;
  openCalls: OpenCalls | undefined;
}

/** The messages that the model sees. A linked list, so that a replacement costs its span and not the log. */
export class Surface {
  readonly #journal: Journal;
  readonly #nodes = new Map<unknown, SurfaceNode>();
  readonly #ends: { first: SurfaceNode | undefined; last: SurfaceNode | undefined } = {
    first: undefined,
    last: undefined,
  };

  constructor(journal: Journal) {
    this.#journal = journal;
  }

  get isEmpty(): boolean {
    return this.#nodes.size === 0;
  }

  get(seq: unknown): SurfaceNode | undefined {
    return this.#nodes.get(seq);
  }

  seqs(): number[] {
    const seqs: number[] = [];
    for (let node = this.#ends.first; node; node = node.next) seqs.push(node.seq);
    return seqs;
  }

  /** The nodes from `start` to `end`, or none if those are not on the surface in that order. Stops past `limit`. */
  span(start: unknown, end: unknown, limit = Infinity): SurfaceNode[] {
    const span: SurfaceNode[] = [];
    const last = this.get(end);
    if (!last) return span;
    for (let node = this.get(start); node && node.rank <= last.rank && span.length <= limit; node = node.next) {
      span.push(node);
    }
    return span;
  }

  /** Puts a node in the place of `shadowed`, or at the end if that is empty. */
  insert(facts: NodeFacts, shadowed: readonly SurfaceNode[]): SurfaceNode {
    const journal = this.#journal;
    const { seq, tokens, isSpoken, calls, result } = facts;
    const first = shadowed[0];
    const previous = first ? first.previous : this.#ends.last;
    const next = shadowed.at(-1)?.next;
    const rank = first?.rank ?? seq;
    const node: SurfaceNode = { seq, tokens, isSpoken, calls, result, rank, previous, next, openCalls: undefined };

    for (const old of shadowed) journal.set(this.#nodes, old.seq, undefined);
    journal.set(this.#nodes, seq, node);
    if (previous) journal.assign(previous, 'next', node);
    else journal.assign(this.#ends, 'first', node);
    if (next) journal.assign(next, 'previous', node);
    else journal.assign(this.#ends, 'last', node);
    return node;
  }
}
