import { type ClientContext, watchConversation, watchReplacements } from 'dsh-plugin-kit/client';
import type { Marks } from '../operations.ts';
import { api } from './api.ts';
import { type Replaced, summarizeReplaced } from './replaced.ts';

/** Hooks over the conversation that a row belongs to. */
export interface Chat {
  useReplaced: () => Replaced;
  /** The host's account, which comes a moment later but covers the whole log. */
  useMarks: <Selected>(select: (marks: Marks | undefined) => Selected) => Selected;
}

export function watchChat(ctx: ClientContext): Chat {
  return {
    useReplaced: watchReplacements(ctx, summarizeReplaced),
    useMarks: watchConversation(ctx, (sessionId, signal) => api.call('marks', { sessionId }, { signal })),
  };
}

/** Whether a row comes after a round's prompt, and is part of that round. */
export function followsPrompt({ seq, to = Infinity }: Marks['failed'][number], rowSeq: number): boolean {
  return rowSeq > seq && rowSeq < to;
}
