import { type ContentBlock, type Conversation, type Entry, isBlock, type Round } from 'dsh-plugin-kit/contracts';
import type { ReplacementPlan } from 'dsh-plugin-kit/host';
import { kindOf, LABELS, MARKER, replyCarrier, replyText } from '../changes.ts';
import type { Later } from '../operations.ts';
import { effectsOf } from './inspect.ts';
import { blocked, refusal } from './refusals.ts';
import { currentForm, whyNoReplyEdit } from './target.ts';

/** Takes a round out of the model's context and sends its prompt again, with `text` if that is given. */
export function planResend(
  conversation: Conversation,
  round: Round,
  { later = 'keep', text }: { later?: Later; text?: string },
): ReplacementPlan {
  const { surface } = conversation;
  const newest = conversation.rounds().at(-1) ?? round;
  if (later === 'ask' && (newest !== round || effectsOf([round]).changedFiles.length > 0)) {
    throw refusal('ask-first', 'This round has later rounds or changed files. Choose `keep` or `drop`.', 409);
  }
  const lastRound = later === 'drop' ? newest : round;
  const { submitted } = round.prompt;
  return {
    from: pastMarkers(surface, round.prompt, -1).id,
    to: pastMarkers(surface, lastRound.last, 1).id,
    label: LABELS.regenerate,
    content: MARKER,
    prompt: text === undefined ? submitted : withText(submitted, text),
  };
}

/** Widens a span over the markers beside it, so that they do not pile up. */
function pastMarkers(surface: readonly Entry[], edge: Entry, step: 1 | -1): Entry {
  let index = surface.lastIndexOf(edge);
  while (kindOf(surface[index + step]?.mark) === 'regenerate') index += step;
  return surface[index] ?? edge;
}

/** Puts `text` where the old text was, and keeps the attachments in their order. */
function withText(content: readonly ContentBlock[], text: string): ContentBlock[] {
  const place = content.findIndex((block) => isBlock(block, 'text'));
  const attachments: ContentBlock[] = content.filter((block) => block.type !== 'text');
  return attachments.toSpliced(place === -1 ? attachments.length : place, 0, { type: 'text', text });
}

/** Gives a reply other text, or its own again. There is no plan if it reads so already, as after a double click. */
export function planReplyEdit(
  conversation: Conversation,
  reply: Entry,
  text = replyText(reply),
): ReplacementPlan | undefined {
  const obstacle = whyNoReplyEdit(conversation, reply);
  if (obstacle) throw blocked(obstacle);
  const current = currentForm(reply);
  if (replyText(current) === text) return undefined;
  const kind = text === replyText(reply) ? 'revertReply' : 'editReply';
  return { from: current.id, label: LABELS[kind], content: replyCarrier(kind, text) };
}
