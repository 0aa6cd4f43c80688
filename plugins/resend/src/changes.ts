// What this plugin stores in a session, for both halves. These words are in users' logs: never change their meaning.
import type { ContentBlock, Entry, Mark } from 'dsh-plugin-kit/contracts';
import { textOf } from 'dsh-plugin-kit/contracts';

export const PLUGIN = 'dsh-kit-resend';

export const LABELS = { regenerate: 'regenerate', editReply: 'edit-reply', revertReply: 'revert-reply' } as const;
export type ChangeKind = keyof typeof LABELS;

/** What the model sees in place of replaced rounds. The host has no way to remove a message without a trace. */
export const MARKER = '[The user withdrew an earlier exchange here.]';

// No format lets an assistant message replace another, so a changed reply travels in the user role and says so.
const REPLY_HEADINGS = {
  editReply: '[Your previous reply, as edited by the user. This is not a new request.]\n',
  revertReply: '[Your previous reply. This is not a new request.]\n',
};

/** What a mark did, if this plugin or dsh-resend made it. */
export function kindOf(mark: Pick<Mark, 'plugin' | 'label'> | undefined): ChangeKind | undefined {
  if (mark?.plugin !== PLUGIN && mark?.plugin !== 'dsh-resend') return undefined;
  return (Object.keys(LABELS) as ChangeKind[]).find((kind) => LABELS[kind] === mark.label);
}

/** A heading, then the exact text as a block of its own. dsh-resend stores its edits alike. */
export function replyCarrier(kind: keyof typeof REPLY_HEADINGS, text: string): ContentBlock[] {
  // A reply that was stopped while the model thought has no text, and model APIs refuse a blank block.
  const texts = text.trim() === '' ? [REPLY_HEADINGS[kind]] : [REPLY_HEADINGS[kind], text];
  return texts.map((part) => ({ type: 'text', text: part }));
}

/** The text in the carrier of an edit. */
export function editedText(content: readonly ContentBlock[]): string {
  return textOf(content.slice(1));
}

/** The text of a reply, or of the carrier that stands for one. */
export function replyText({ message, mark, standsFor }: Entry): string {
  return kindOf(mark) === 'editReply' ? editedText(message.content) : textOf((standsFor?.message ?? message).content);
}
