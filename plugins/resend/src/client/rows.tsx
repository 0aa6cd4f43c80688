import type { ChatRow, MessageOverlay } from 'dsh-plugin-kit/client';
import type { Marks } from '../operations.ts';
import { EditedNote, Editor } from './editor.tsx';
import { EarlierReply } from './pager.tsx';
import { drafts, pagings, useOpen } from './row-state.ts';
import { type Chat, followsPrompt } from './watch-chat.ts';

export function useIsHidden(chat: Chat, row: ChatRow): boolean {
  const replacedAt = chat.useReplaced().turns.get(row.turn) ?? 0;
  const paged = pagings.use((all) => all);
  // If another tab replaces the round, an open editor stays, with what the user has typed.
  const isBeingEdited = useOpen(drafts, row.message) !== undefined;

  const isOutOfSight = chat.useMarks((marks) => {
    // Whole turns stand in until the host has answered. Only it knows where a steered turn divides.
    if (replacedAt > (marks?.upTo ?? 0)) return true;
    if (marks === undefined) return false;
    const prompts = paged.filter(({ sessionId }) => sessionId === row.sessionId).map(({ messageId }) => messageId);
    return isReplaced(marks, row) || isBehindEarlierVersion(marks, row, prompts);
  });
  return isOutOfSight && !isBeingEdited;
}

function isReplaced({ hidden }: Marks, { seq }: ChatRow): boolean {
  return hidden.some(({ from, to }) => seq >= from && seq < to);
}

function isBehindEarlierVersion({ versions }: Marks, { seq }: ChatRow, pagedPrompts: string[]): boolean {
  return versions.some((round) => pagedPrompts.includes(round.messageId) && followsPrompt(round, seq));
}

export function useOverlay(chat: Chat, { message }: ChatRow): MessageOverlay | undefined {
  const { edits, gone } = chat.useReplaced();
  const draft = useOpen(drafts, message);
  const paging = useOpen(pagings, message);
  if (message === undefined) return undefined;
  if (draft) return { instead: <Editor role={message.role} draft={draft} /> };

  const version = paging?.versions[paging.index];
  if (version) return { text: version.prompt, after: <EarlierReply sessionId={message.sessionId} version={version} /> };

  const text = edits.get(message.messageId);
  if (text === undefined) return undefined;
  return { text, after: <EditedNote message={message} obstacle={gone.get(message.messageId)} /> };
}
