import {
  ActionButton,
  type ChatMessage,
  Icon,
  Markdown,
  openSession,
  useClientContext,
  useStrings,
  useStyles,
} from 'dsh-plugin-kit/client';
import type { ReactNode } from 'react';
import type { Version } from '../operations.ts';
import { api, targetOf } from './api.ts';
import { attempt } from './failures.tsx';
import { Note } from './note.tsx';
import { close, open, pagings, useOpen } from './row-state.ts';
import { strings } from './strings.ts';
import type { Chat } from './watch-chat.ts';

const CSS = `
.resend-pager{display:flex;align-items:center;font-size:14px;font-variant-numeric:tabular-nums;color:var(--dsw-alias-label-tertiary)}
.resend-earlier{margin-top:16px;font-size:16px;line-height:28px;color:var(--dsw-alias-label-primary)}`;

/** ‹ 2/3 › under a prompt that has earlier versions. Paging changes only what this tab shows. */
export function Pager({ chat, message }: { chat: Chat; message: ChatMessage }): ReactNode {
  useStyles(CSS);
  const ctx = useClientContext();
  const words = useStrings(strings);
  const { sessionId, messageId } = message;
  const count = chat.useMarks((marks) => marks?.versions.find((round) => round.messageId === messageId)?.count);
  const paging = useOpen(pagings, message);
  if (count === undefined) return null;
  const shown = paging?.index ?? count - 1;

  async function show(index: number): Promise<void> {
    if (index === (count ?? 0) - 1) return close(pagings, message);
    const versions = paging?.versions ?? (await api.call('versions', targetOf(message)));
    open(pagings, { sessionId, messageId, versions, index });
  }

  const position = words.version(shown + 1, count);
  const arrow = (label: string, icon: 'ChevronLeft' | 'ChevronRight', index: number): ReactNode => (
    <ActionButton
      repeats
      label={label}
      icon={<Icon name={icon} size={14} />}
      unavailable={index < 0 || index >= count ? position : undefined}
      onClick={() => attempt(ctx, () => show(index))}
    />
  );
  return (
    <div role="group" aria-label={position} className="resend-pager">
      {arrow(words.previousVersion, 'ChevronLeft', shown - 1)}
      <span aria-live="polite">{`${shown + 1}/${count}`}</span>
      {arrow(words.nextVersion, 'ChevronRight', shown + 1)}
    </div>
  );
}

export function EarlierReply({ sessionId, version }: { sessionId: string; version: Version }): ReactNode {
  useStyles(CSS);
  const ctx = useClientContext();
  const words = useStrings(strings);

  async function openBranch(): Promise<void> {
    const branch = await api.call('branch', { sessionId, messageId: version.messageId });
    await openSession(ctx, branch.sessionId);
  }

  return (
    <div className="resend-earlier">
      {version.reply === '' ? <Note>{words.noReply}</Note> : <Markdown text={version.reply} />}
      <Note>
        {words.earlierVersion}
        <ActionButton worded label={words.branch} icon="Branch" onClick={() => attempt(ctx, openBranch)} />
      </Note>
    </div>
  );
}
