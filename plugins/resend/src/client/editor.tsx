import {
  ActionButton,
  type ChatMessage,
  Icon,
  MessageEditor,
  useClientContext,
  useSessionRunning,
  useStrings,
} from 'dsh-plugin-kit/client';
import type { ReactNode } from 'react';
import type { Obstacle } from '../operations.ts';
import { api, targetOf } from './api.ts';
import { attempt, translated } from './failures.tsx';
import { Note } from './note.tsx';
import { inspect, resend } from './resend.tsx';
import { close, type Draft, drafts, open } from './row-state.ts';
import { reasons, strings } from './strings.ts';

/** The host has no icon for undoing, and its arrow for regenerating is right beneath this one. */
const UNDO_ICON = (
  <span style={{ display: 'flex', scale: '-1 1' }}>
    <Icon name="Refresh" />
  </span>
);

/** The text comes from the host: the chat shows a prompt with its mentions rewritten. */
export async function openEditor({ sessionId, messageId }: ChatMessage): Promise<void> {
  const { text, round } = await inspect({ sessionId, messageId }, 'cannotEdit');
  open(drafts, { sessionId, messageId, text, attachments: round?.attachments ?? 0 });
}

export function Editor({ role, draft }: { role: ChatMessage['role']; draft: Draft }): ReactNode {
  const ctx = useClientContext();
  const words = useStrings(strings);

  async function save(text: string): Promise<boolean> {
    if (role === 'user') return resend(ctx, draft, (input) => api.call('editAndResend', { ...input, text }));
    await api.call('editReply', { ...targetOf(draft), text });
    return true;
  }

  async function submit(text: string): Promise<void> {
    try {
      if (await save(text)) close(drafts, draft);
    } catch (error) {
      throw translated(ctx, error);
    }
  }

  const promptHint = draft.attachments > 0 && words.attachments(draft.attachments);
  const hint = role === 'user' ? promptHint : words.replyHint;
  return (
    <MessageEditor
      label={role === 'user' ? words.promptText : words.replyText}
      submitLabel={role === 'user' ? words.send : undefined}
      hint={hint}
      initialText={draft.text}
      onChange={(text) => (draft.text = text)}
      onSubmit={submit}
      onCancel={() => close(drafts, draft)}
    />
  );
}

export function EditedNote({ message, obstacle }: { message: ChatMessage; obstacle?: Obstacle }): ReactNode {
  const ctx = useClientContext();
  const words = useStrings(strings);
  const why = useStrings(reasons);
  const isRunning = useSessionRunning();
  const reason = obstacle ?? (isRunning ? 'in-progress' : undefined);
  return (
    <Note>
      {words.edited}
      <ActionButton
        worded
        label={words.revert}
        icon={UNDO_ICON}
        unavailable={reason && why[reason]}
        onClick={() => attempt(ctx, () => api.call('revertReply', targetOf(message)))}
      />
    </Note>
  );
}
