import { type Conversation, type Entry, isBlock, latestEdit, type Round } from 'dsh-plugin-kit/contracts';
import { kindOf } from '../changes.ts';
import type { Obstacle, Target } from '../operations.ts';
import { blocked, nothingToRetry, refusal } from './refusals.ts';

/** The prompt or reply that a request names. The carrier of an edit names the reply that it stands for. */
export function findMessage(conversation: Conversation, { messageId, seq }: Target, kind?: 'prompt' | 'reply'): Entry {
  const key = messageId ?? seq;
  if (key === undefined) throw refusal('bad-request', 'Name a message with `messageId` or `seq`.');
  const found = conversation.entry(key);
  if (!found) throw refusal('message-not-found', `The session has no message ${JSON.stringify(key)}.`, 404);

  const message = found.standsFor ?? found;
  if (kind === 'prompt' && message.kind !== kind) throw refusal('not-user-message', "This needs a user's message.");
  if (kind === 'reply' && message.kind !== kind)
    throw refusal('not-assistant-message', "This needs an assistant's reply.");
  if (message.kind !== 'prompt' && message.kind !== 'reply') {
    throw refusal('not-a-message', "This needs a user's message or an assistant's reply.");
  }
  return message;
}

/** Follows a reply through this plugin's edits. Anyone else's replacement of it puts it out of reach. */
export function currentForm(message: Entry): Entry {
  let current = message;
  while (current.replacedBy?.standsFor && kindOf(current.replacedBy.mark)) current = current.replacedBy;
  return current;
}

export function roundOf(rounds: readonly Round[], message: Entry): Round | undefined {
  const latest = latestEdit(message);
  return rounds.findLast((round) => round.entries.includes(latest));
}

function requireRound(conversation: Conversation, message: Entry): Round {
  const round = roundOf(conversation.rounds(), message);
  if (!round) throw blocked(whyNoRound(message));
  return round;
}

export function roundOfPrompt(conversation: Conversation, target: Target): Round {
  return requireRound(conversation, findMessage(conversation, target, 'prompt'));
}

export function roundOfReply(conversation: Conversation, target: Target): Round {
  return requireRound(conversation, findMessage(conversation, target, 'reply'));
}

export function failedRound(conversation: Conversation, target: Target): Round {
  const round = requireRound(conversation, findMessage(conversation, target));
  if (!hasFailed(round)) throw nothingToRetry();
  return round;
}

export function whyGone(message: Entry): Obstacle | undefined {
  const { replacedBy } = currentForm(message);
  if (replacedBy === undefined) return undefined;
  return replacedBy.message.source.kind === 'compact-checkpoint' ? 'compacted' : 'replaced';
}

export function whyNoRound(message: Entry): Obstacle {
  return whyGone(message) ?? 'no-prompt';
}

export function whyNoReplyEdit(conversation: Conversation, reply: Entry): Obstacle | undefined {
  if (reply.message.content.some((block) => isBlock(block, 'tool-call'))) return 'tool-call-reply';
  return whyGone(reply) ?? (conversation.isRunning ? 'in-progress' : undefined);
}

export function hasFailed({ outcome }: Round): boolean {
  return ['error', 'aborted', 'interrupted', 'blocked'].includes(outcome);
}
