import type { DraftEvent } from '../../contracts/rules/session-rules.ts';
import { sentence } from './ask-host.ts';
import { ContextError } from './context-error.ts';
import { type Change, eventPair } from './draft-change.ts';
import { type HostSession, type MeterNode, service, type SessionContext } from './host-types.ts';
import type { HostValidators } from './host-validators.ts';
import { appended, guardEvents, guardLog, guardQueued } from './write-guard.ts';

/** A change that has passed every check. It holds as long as the session's surface stays as it is. */
export interface PricedChange extends Change {
  /** The meter's price for each part. */
  prices: number[];
}

export function priceAndCheck(
  ctx: SessionContext,
  host: HostValidators,
  session: HostSession,
  change: Change,
): PricedChange {
  const priced = { ...change, prices: priceParts(ctx, session, change) };
  if (change.prompt) guardQueued(host, session, change.prompt);
  guardEvents(host, session, [...change.closing, ...eventsOf(priced, session.seq + change.closing.length)]);
  // The host can judge a replacement only by replaying a log, so it gets the shortest one that holds this carrier.
  // That the span is a slice of the real surface is checked against the meter's, and again by `append`.
  for (const { carrier } of change.parts) {
    const shadowed = appended({ ...carrier, id: 'shadowed' });
    guardLog(host, [shadowed, ...eventPair(change.format, { carrier, seqs: [0] }, 0, 1)]);
  }
  return priced;
}

export function eventsOf({ format, parts, prices }: PricedChange, firstSeq: number): DraftEvent[] {
  return parts.flatMap((part, index) => eventPair(format, part, prices[index] ?? 0, firstSeq + 2 * index));
}

function priceParts(ctx: SessionContext, session: HostSession, { parts }: Change): number[] {
  const nodes = measure(ctx, session);
  return parts.map(({ seqs }) => {
    const start = nodes.findLastIndex((node) => node.seq === seqs[0]);
    if (!seqs.every((seq, offset) => nodes[start + offset]?.seq === seq)) {
      throw new ContextError('span-not-on-surface', "The span is not a slice of the host's surface.");
    }
    // From 0.1.2 `tokens` depends on the model, and audits are settled in `heuristicTokens`.
    return nodes
      .slice(start, start + seqs.length)
      .reduce((sum, node) => sum + (node.heuristicTokens ?? node.tokens), 0);
  });
}

function measure(ctx: SessionContext, session: HostSession): readonly MeterNode[] {
  const meter = service(ctx, 'tokenMeter');
  try {
    return meter.measure(session).nodes;
  } catch (cause) {
    throw new ContextError('host-failed', `The host's token meter cannot price this session: ${sentence(cause)}`, {
      cause,
    });
  }
}
