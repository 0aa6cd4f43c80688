import { randomUUID } from 'node:crypto';
import type { Conversation } from '../../contracts/replacement/conversation.ts';
import type { Entry } from '../../contracts/replacement/entry.ts';
import { formatMarkId, isLabel } from '../../contracts/replacement/mark-id.ts';
import type { DraftEvent } from '../../contracts/rules/session-rules.ts';
import type { UserMessage } from '../../contracts/schemas/message.ts';
import { ContextError } from './context-error.ts';
import { pluginSource, replaceOp } from './format-spelling.ts';
import { type MessageContent, toBlocks } from './message-content.ts';

const CONTINUATION = '[More was removed here.]';

/**
 * What to replace, and with what.
 *
 * @example
 * const plan: ReplacementPlan = { from: round.prompt.id, to: round.last.id, label: 'forget', content: '[Removed.]' };
 */
export interface ReplacementPlan {
  /** The id of the span's first message, which the model must still see. */
  from: string;
  /** The id of its last message. By default the span is one message. */
  to?: string;
  /** Your word for this kind of change, stored with it: lower-case letters, digits and hyphens. */
  label: string;
  /** What the model sees instead, as a user-role message. */
  content: MessageContent;
  /** A prompt to send on the user's behalf, ahead of any queued ones. It is saved together with the replacement. */
  prompt?: MessageContent;
}

/** One carrier and the consecutive nodes that it shadows. */
export interface Part {
  carrier: UserMessage;
  seqs: number[];
}

/** A plan resolved against one state of a session. */
export interface Change {
  id: string;
  format: number;
  /** Ends a turn that the host left open. Migrations refuse such a turn once a replacement follows it. */
  closing: DraftEvent[];
  parts: Part[];
  prompt: UserMessage | undefined;
}

export function draftChange(conversation: Conversation, plugin: string, plan: ReplacementPlan): Change {
  if (!isLabel(plan.label)) {
    const expected = 'up to 64 lower-case letters, digits and hyphens, starting with a letter';
    throw new ContextError('bad-plan', `The label ${JSON.stringify(plan.label)} must be ${expected}.`);
  }
  const id = randomUUID();
  const format = conversation.header.version;
  const source = pluginSource(format, plugin);
  const parts = runsAroundState(spanOf(conversation, plan)).map((seqs, index): Part => {
    const content = toBlocks(index === 0 ? plan.content : CONTINUATION, 'content');
    return { seqs, carrier: { id: formatMarkId(plan.label, id, index + 1), role: 'user', content, source } };
  });
  return {
    id,
    format,
    closing: closingEvents(conversation),
    parts,
    prompt: plan.prompt === undefined ? undefined : promptFor(conversation, id, plan.prompt),
  };
}

function closingEvents({ unclosedTurn: turn }: Conversation): DraftEvent[] {
  const reason = { kind: 'aborted', reason: { kind: 'user' } };
  return turn === undefined ? [] : [{ type: 'turn/end', data: { turn, reason } }];
}

function promptFor({ timeZone }: Conversation, id: string, prompt: MessageContent): UserMessage {
  // The host reads the time zone only from a prompt that has an `rpcId`.
  const source = { kind: 'user', rpcId: id, ...(timeZone !== undefined && { clientTimeZone: timeZone }) };
  return { id, role: 'user', content: toBlocks(prompt, 'prompt'), source };
}

function spanOf(conversation: Conversation, { from, to = from }: ReplacementPlan): readonly Entry[] {
  const start = positionOf(conversation, from);
  const end = positionOf(conversation, to);
  if (end < start) throw new ContextError('bad-plan', 'The message `to` comes before the message `from`.');
  return conversation.surface.slice(start, end + 1);
}

function positionOf(conversation: Conversation, id: string): number {
  const entry = typeof id === 'string' ? conversation.entry(id) : undefined;
  if (!entry) throw new ContextError('message-not-found', `The session has no message ${JSON.stringify(id)}.`);
  if (entry.replacedBy) {
    throw new ContextError(
      'span-not-on-surface',
      `The message ${JSON.stringify(id)} was already replaced or compacted.`,
    );
  }
  const position = conversation.surface.lastIndexOf(entry);
  // The host lets a plugin log one id twice, and a guess could remove the wrong messages.
  if (conversation.surface.findIndex((other) => other.id === id) !== position) {
    throw new ContextError('bad-plan', `Several messages have the id ${JSON.stringify(id)}. Name one beside them.`);
  }
  return position;
}

/** System and developer messages carry the prompt and the tool list, so a span goes around them. */
function runsAroundState(span: readonly Entry[]): number[][] {
  const runs: number[][] = [[]];
  for (const { kind, seq } of span) {
    if (kind === 'state') runs.push([]);
    else runs.at(-1)?.push(seq);
  }
  const filled = runs.filter((run) => run.length > 0);
  if (filled.length === 0) throw new ContextError('bad-plan', 'System and developer messages cannot be replaced.');
  return filled;
}

/** The audit and the carrier of one part. `auditSeq` is where the audit will land. */
export function eventPair(format: number, { carrier, seqs }: Part, tokens: number, auditSeq: number): DraftEvent[] {
  const [start = 0] = seqs;
  const end = seqs.at(-1) ?? start;
  return [
    {
      type: 'compaction/prune',
      data: { shadowedRange: { start, end }, shadowedSeqs: seqs, shadowedTokenCount: tokens },
    },
    {
      type: 'user/message',
      data: carrier,
      surfaceOp: replaceOp(format, start, end),
      sourceEventSeqs: [auditSeq, ...seqs],
    },
  ];
}
