import { type Conversation, type Entry, type Mark, type Round, roundsOf, textOf } from 'dsh-plugin-kit/contracts';
import { kindOf, replyText } from '../changes.ts';
import type { Version } from '../operations.ts';
import { countAttachments } from './inspect.ts';
import { blocked } from './refusals.ts';
import { currentForm, hasFailed, roundOf } from './target.ts';

/** For each prompt that was sent again: the prompt of the version before it. */
export function previousPrompts(conversation: Conversation): Map<Entry, Entry> {
  const previous = new Map<Entry, Entry>();
  for (const mark of conversation.marks) {
    const replaced = mark.replaced.find((entry) => entry.kind === 'prompt');
    if (kindOf(mark) === 'regenerate' && mark.prompt && replaced) previous.set(mark.prompt, replaced);
  }
  return previous;
}

/** The prompts of a round's versions, oldest first, from the prompt of any of them. */
function lineage(conversation: Conversation, prompt: Entry): Entry[] {
  const previous = previousPrompts(conversation);
  const next = new Map([...previous].map(([newer, older]) => [older, newer]));
  let first = prompt;
  for (let older = previous.get(first); older; older = previous.get(first)) first = older;
  const prompts = [first];
  for (let newer = next.get(first); newer; newer = next.get(newer)) prompts.push(newer);
  return prompts;
}

/** A message's round as the model last saw it, and the mark that then took it away. */
function lastSeen(conversation: Conversation, message: Entry): { round: Round | undefined; removedBy?: Mark } {
  const removedBy = currentForm(message).replacedBy?.mark;
  return { round: roundOf(removedBy ? roundsOf(removedBy.replaced) : conversation.rounds(), message), removedBy };
}

export function versionsOf(conversation: Conversation, message: Entry): Version[] {
  const { round } = lastSeen(conversation, message);
  if (!round) throw blocked('no-prompt');
  return lineage(conversation, round.prompt).map((prompt) => {
    const version = lastSeen(conversation, prompt).round;
    const replies = version?.entries.map((entry) => entry.standsFor ?? entry).filter((entry) => entry.kind === 'reply');
    const reply = replies?.at(-1);
    return {
      messageId: prompt.id,
      prompt: textOf(prompt.submitted),
      attachments: countAttachments(prompt),
      reply: reply ? replyText(currentForm(reply)) : '',
      failed: version !== undefined && hasFailed(version),
    };
  });
}

/** Where to cut the log for a branch: just before the message's version was replaced, or else at the end. */
export function branchPoint(conversation: Conversation, message: Entry): number {
  const { removedBy } = lastSeen(conversation, message);
  if (removedBy && kindOf(removedBy) === 'regenerate') return removedBy.firstSeq;
  if (conversation.isRunning) throw blocked('in-progress');
  return conversation.seq;
}
