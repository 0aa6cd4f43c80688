import type { ComponentType, ReactNode } from 'react';
import type { ClientContext, Dispose } from '../client-context.ts';
import { chatHookOf } from '../host-seam.ts';
import { PluginScope } from '../plugin-scope.tsx';
import { TAIL_KIND } from './chat-row.ts';
import { addLayer, DEPTH, type RowProps } from './row-layers.ts';

/**
 * The turn that a footer closes.
 *
 * @example
 * const Retry = ({ outcome }: TurnFooterProps) => (outcome === 'error' ? <Button>Retry</Button> : null);
 */
export interface TurnFooterProps {
  sessionId: string;
  turn: number;
  /** Where the row that the footer follows sorts in the log. */
  seq: number;
  /** The kind of the turn's end reason: `completed`, `error`, `aborted`, `max-tokens`, … */
  outcome: string;
}

/**
 * Shows a component at the end of every finished turn, including those that left no reply to put an action on. Unlike
 * the host's `conversation.chat.turnTail`, which in 0.1.0-rc.8 shows one plugin only, it takes nobody's place.
 *
 * @example
 * addTurnFooter(ctx, ({ outcome }) => (outcome === 'error' ? <Button>Retry</Button> : null));
 */
export function addTurnFooter(ctx: ClientContext, Footer: ComponentType<TurnFooterProps>): Dispose {
  function FooterIfLast({ host }: { host: RowProps }): ReactNode {
    const { sessionId, node } = host;
    const { turn } = node.location;
    // DSH 0.1.0-rc.8 logs no end for a turn that is stopped before the model's first byte, and so draws no tail.
    const isLastRow = chatHookOf(host)((chat) => chat.order.at(-1) === node.key);
    const isLeftOpen = host.useSession((session) => isLastRow && !session.running && turn?.end === undefined);
    const ending = node.kind === TAIL_KIND ? turn?.end?.data.reason.kind : undefined;
    const outcome = isLeftOpen ? 'aborted' : ending;
    return turn && outcome && <Footer sessionId={sessionId} turn={turn.turn} seq={node.anchorSeq} outcome={outcome} />;
  }
  return addLayer(ctx, {
    depth: DEPTH.footer,
    wrap: (Beneath) => (props) => (
      <>
        <Beneath {...props} />
        {mayEndTurn(props) && (
          <PluginScope ctx={ctx} label="addTurnFooter" host={props}>
            <FooterIfLast host={props} />
          </PluginScope>
        )}
      </>
    ),
  });
}

function mayEndTurn({ node, groupPart }: RowProps): boolean {
  return node.kind === TAIL_KIND || (node.location.turn?.end === undefined && groupPart !== 'reasoning');
}
