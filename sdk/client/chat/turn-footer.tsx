import type { ComponentType } from 'react';
import type { ClientContext, Dispose } from '../client-context.ts';
import { PluginScope } from '../plugin-scope.tsx';
import { TAIL_KIND } from './chat-row.ts';
import { addLayer, DEPTH } from './row-layers.ts';

/**
 * The turn that a footer closes.
 *
 * @example
 * const Retry = ({ outcome }: TurnFooterProps) => (outcome === 'error' ? <Button>Retry</Button> : null);
 */
export interface TurnFooterProps {
  sessionId: string;
  turn: number;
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
  return addLayer(ctx, {
    depth: DEPTH.footer,
    kinds: [TAIL_KIND],
    wrap: (Beneath) => (props) => {
      const { turn } = props.node.location;
      return (
        <>
          <Beneath {...props} />
          <PluginScope ctx={ctx} label="addTurnFooter" host={props}>
            {turn?.end && <Footer sessionId={props.sessionId} turn={turn.turn} outcome={turn.end.data.reason.kind} />}
          </PluginScope>
        </>
      );
    },
  });
}
