import type { ReactNode } from 'react';
import type { ClientContext, Dispose } from '../client-context.ts';
import { PluginScope } from '../plugin-scope.tsx';
import type { ChatRow } from './chat-row.ts';
import { HiddenRow } from './hidden-row.tsx';
import { addLayer, DEPTH, type RowProps } from './row-layers.ts';
import { useChatRow } from './use-chat-row.ts';

/**
 * Hides the chat rows for which a hook returns true, for as long as it does. The log and Trajectory keep them.
 *
 * @example
 * hideRows(ctx, (row) => hiddenTurns.use((turns) => turns.has(`${row.sessionId}/${row.turn}`)));
 */
export function hideRows(ctx: ClientContext, useIsHidden: (row: ChatRow) => boolean): Dispose {
  function Hideable({ host, children }: { host: RowProps; children: ReactNode }): ReactNode {
    return useIsHidden(useChatRow(host)) ? <HiddenRow /> : children;
  }
  return addLayer(ctx, {
    depth: DEPTH.hide,
    wrap: (Beneath) => (props) => {
      const original = <Beneath {...props} />;
      return (
        <PluginScope ctx={ctx} label="hideRows" host={props} fallback={original}>
          <Hideable host={props}>{original}</Hideable>
        </PluginScope>
      );
    },
  });
}
