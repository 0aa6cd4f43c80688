import {
  ActionButton,
  type TurnFooterProps,
  useClientContext,
  useSessionRunning,
  useStrings,
  useStyles,
} from 'dsh-plugin-kit/client';
import type { ReactNode } from 'react';
import { api } from './api.ts';
import { attempt } from './failures.tsx';
import { Note } from './note.tsx';
import { resend } from './resend.tsx';
import { strings } from './strings.ts';
import { type Chat, followsPrompt } from './watch-chat.ts';

const CSS = `
.resend-unsent{display:flex;align-items:center;gap:10px;box-sizing:border-box;margin:0 auto;padding:4px 6px 4px 14px;
width:calc(100% - 2*var(--dsh-composer-side-clearance));max-width:var(--dsh-chat-content-width);border-radius:12px;
background:var(--dsw-specific-tip);font-size:14px;line-height:24px;color:var(--dsw-alias-label-primary)}
.resend-unsent>span{flex:1;overflow:hidden;text-overflow:ellipsis;white-space:nowrap;color:var(--dsw-alias-label-tertiary)}`;

function RetryButton({ retry }: { retry: () => Promise<unknown> }): ReactNode {
  const ctx = useClientContext();
  return <ActionButton worded label={useStrings(strings).retry} icon="Refresh" onClick={() => attempt(ctx, retry)} />;
}

/** Under a turn that failed or was stopped. */
export function RetryFooter({ chat, sessionId, seq }: TurnFooterProps & { chat: Chat }): ReactNode {
  const ctx = useClientContext();
  // In a turn that was stopped at once, the prompt is the row that the footer follows.
  const messageId = chat.useMarks(
    (marks) => marks?.failed.find((round) => round.seq === seq || followsPrompt(round, seq))?.messageId,
  );
  if (messageId === undefined) return null;
  return (
    <Note>
      <RetryButton retry={() => resend(ctx, { sessionId, messageId }, (input) => api.call('retry', input))} />
    </Note>
  );
}

/** Above the composer: a prompt that a crash or an early stop kept from the model. It has no row in the chat. */
export function UnsentPrompt({ chat, sessionId }: { chat: Chat; sessionId: string }): ReactNode {
  useStyles(CSS);
  const words = useStrings(strings);
  const unsent = chat.useMarks((marks) => marks?.unsent);
  if (useSessionRunning() || unsent === undefined) return null;
  return (
    <div role="status" className="resend-unsent">
      {words.unsent} <span>{unsent.text}</span>
      <RetryButton retry={() => api.call('retry', { sessionId, messageId: unsent.messageId })} />
    </div>
  );
}
