import { useStyles } from 'dsh-plugin-kit/client';
import type { ReactNode } from 'react';

const CSS = `
.resend-note{display:flex;flex-wrap:wrap;align-items:center;gap:0 10px;font-size:14px;line-height:24px;color:var(--dsw-alias-label-tertiary)}
.resend-note:not(:first-child){margin-top:8px}
.resend-note>button:first-child{margin-left:-6px}`;

/** A quiet line in the chat: a few words, a button, or both. */
export function Note({ children }: { children: ReactNode }): ReactNode {
  useStyles(CSS);
  return <div className="resend-note">{children}</div>;
}
