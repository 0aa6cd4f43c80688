import { type ComponentType, type ReactNode, useMemo } from 'react';
import type { ClientContext, Dispose } from '../client-context.ts';
import { PluginScope } from '../plugin-scope.tsx';
import { type ChatRow, REPLY_KIND, TAIL_KIND, USER_KINDS, withText } from './chat-row.ts';
import { HiddenRow } from './hidden-row.tsx';
import { addLayer, DEPTH, loggedNode, type RowProps } from './row-layers.ts';
import { useChatRow } from './use-chat-row.ts';

/**
 * How to show one message differently.
 *
 * @example
 * const overlay: MessageOverlay = { text: 'The corrected reply', after: <small>Edited</small> };
 */
export interface MessageOverlay {
  /** Drawn by the host in place of the message's text. Copy gives it too. Images and reasoning stay. */
  text?: string | undefined;
  /** Drawn in place of the message and its buttons. */
  instead?: ReactNode;
  /** Drawn below the message. */
  after?: ReactNode;
}

/**
 * Changes how user messages and replies are shown, for as long as a hook returns an overlay. The hook also runs for a
 * reply that is still streaming, which has no `row.message` and takes no overlay.
 *
 * @example
 * overlayMessages(ctx, ({ message }) => {
 *   const text = translations.use((all) => message && all.get(message.messageId));
 *   return { text };
 * });
 */
export function overlayMessages(ctx: ClientContext, useOverlay: (row: ChatRow) => MessageOverlay | undefined): Dispose {
  function Overlaid({ host, Beneath }: { host: RowProps; Beneath: ComponentType<RowProps> }): ReactNode {
    const row = useChatRow(host);
    const overlay = useOverlay(row);
    const { text, instead, after } = (row.message && host.groupPart !== 'reasoning' && overlay) || {};
    const node = useMemo(() => (text === undefined ? host.node : withText(host.node, text)), [host.node, text]);
    const shown = <Beneath {...host} node={node} dshKitLoggedNode={loggedNode(host)} />;

    // A reply's buttons are a row of their own, which follows the reply's text but must not repeat the rest.
    if (row.kind === TAIL_KIND) return instead ? <HiddenRow /> : shown;
    return (
      <>
        {instead || shown}
        {after}
      </>
    );
  }
  return addLayer(ctx, {
    depth: DEPTH.overlay,
    kinds: [...USER_KINDS, REPLY_KIND, TAIL_KIND],
    wrap: (Beneath) => (props) => (
      <PluginScope ctx={ctx} label="overlayMessages" host={props} fallback={<Beneath {...props} />}>
        <Overlaid host={props} Beneath={Beneath} />
      </PluginScope>
    ),
  });
}
