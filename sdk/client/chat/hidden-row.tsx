import type { ReactNode } from 'react';
import { useStyles } from '../ui/use-styles.ts';

// The seat around a row is the host's, and would keep its gap. So would the group that newer hosts put around steps.
const CSS =
  '[data-chat-flow-kind]:has(>[data-slot]>[data-dsh-kit-hidden]),' +
  '[data-chat-group-key]:has([data-dsh-kit-hidden]):not(:has([data-chat-flow-kind]>[data-slot]>:not([data-dsh-kit-hidden])))' +
  '{display:none!important}';

/** Rendered in place of a row, it takes the row's seat out of the layout. */
export function HiddenRow(): ReactNode {
  useStyles(CSS);
  return <span hidden data-dsh-kit-hidden="" />;
}
