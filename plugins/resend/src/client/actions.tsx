import { ActionButton, type ChatMessage, useClientContext, useSessionRunning, useStrings } from 'dsh-plugin-kit/client';
import type { ReactNode } from 'react';
import { api } from './api.ts';
import { openEditor } from './editor.tsx';
import { attempt } from './failures.tsx';
import { Pager } from './pager.tsx';
import { resend } from './resend.tsx';
import { pagings, useOpen } from './row-state.ts';
import { reasons, strings } from './strings.ts';
import type { Chat } from './watch-chat.ts';

/** What follows Copy under a message. An obstacle that only the host can see is told on a click. */
export function Actions({ chat, message }: { chat: Chat; message: ChatMessage }): ReactNode {
  const ctx = useClientContext();
  const words = useStrings(strings);
  const why = useStrings(reasons);
  const isPrompt = message.role === 'user';
  const gone = chat.useReplaced().gone.get(message.messageId);
  const showsEarlierVersion = useOpen(pagings, message) !== undefined;
  const mustWait = useSessionRunning() && !isPrompt;

  const cannotRegenerate = showsEarlierVersion ? words.earlierVersion : gone && why[gone];
  const cannotEdit = cannotRegenerate ?? (mustWait ? why['in-progress'] : undefined);
  const operation = isPrompt ? 'regenerateFromPrompt' : 'regenerate';
  return (
    <>
      <ActionButton
        label={isPrompt ? words.editPrompt : words.editReply}
        icon="Edit"
        unavailable={cannotEdit}
        onClick={() => attempt(ctx, () => openEditor(message))}
      />
      <ActionButton
        label={words.regenerate}
        icon="Refresh"
        unavailable={cannotRegenerate}
        onClick={() => attempt(ctx, () => resend(ctx, message, (input) => api.call(operation, input)))}
      />
      {isPrompt && <Pager chat={chat} message={message} />}
    </>
  );
}
