// No host has a slot for actions on a user's message. Its renderer, though, returns a bubble whose `actions` prop draws
// the same button row as a reply's, and that row takes `extraActions`. Passing ours there changes React elements only.
// Read in 0.1.0-rc.8 and in packages/client/ui-chat/src/client/chat/MessageItem.tsx@eaefd91 and @032cd27.
import { cloneElement, type ComponentType, isValidElement, type ReactElement, type ReactNode } from 'react';
import type { ClientContext, Dispose } from '../client-context.ts';
import { PluginScope } from '../plugin-scope.tsx';
import { type ChatMessage, USER_KINDS } from './chat-row.ts';
import { addLayer, DEPTH, type RowProps } from './row-layers.ts';
import { useChatRow } from './use-chat-row.ts';

interface PlacedAction {
  id: string;
  order: number;
  element: ReactElement;
}

interface ActionRowProps extends RowProps {
  /** The actions of the layers above. The layer next to the host's renderer draws them all. */
  dshKitActions?: readonly PlacedAction[];
}

/** What `memo` returns. */
interface Memoized {
  type?: { dshKitTakesActions?: true };
}

type Bubble = ReactElement<{ actions: (text: string) => ReactElement<{ extraActions?: ReactNode }> }>;

const OWN_ROW = { display: 'flex', justifyContent: 'flex-end', alignItems: 'center', gap: 10 } as const;

export function addUserAction(
  ctx: ClientContext,
  { id, order }: { id: string; order: number },
  Action: ComponentType<{ message: ChatMessage }>,
): Dispose {
  const wrap = (Beneath: ComponentType<ActionRowProps>): ((props: ActionRowProps) => ReactNode) => {
    function ActionLayer(props: ActionRowProps): ReactNode {
      const { message } = useChatRow(props);
      const element = (
        <PluginScope key={id} ctx={ctx} label={`The action "${id}"`} host={props}>
          {message && <Action message={message} />}
        </PluginScope>
      );
      const actions = [...(props.dshKitActions ?? []), { id, order, element }];
      if ((Beneath as Memoized).type?.dshKitTakesActions) return <Beneath {...props} dshKitActions={actions} />;
      return drawWithActions(Beneath, props, actions);
    }
    return Object.assign(ActionLayer, { dshKitTakesActions: true });
  };
  return addLayer(ctx, { depth: DEPTH.actions, kinds: USER_KINDS, wrap });
}

function drawWithActions(Beneath: ComponentType<RowProps>, props: RowProps, actions: PlacedAction[]): ReactNode {
  const sorted = actions.toSorted((left, right) => left.order - right.order || left.id.localeCompare(right.id));
  const elements = sorted.map((action) => action.element);

  // A layer keeps one `Beneath` for life, so any hooks that this call runs are the same on every render.
  const render: unknown = (Beneath as Memoized).type;
  const row = typeof render === 'function' ? (render(props) as ReactNode) : <Beneath {...props} />;
  if (isBubble(row)) {
    const drawButtons = row.props.actions;
    return cloneElement(row, {
      actions: (text) => {
        const buttons = drawButtons(text);
        return cloneElement(buttons, { extraActions: [buttons.props.extraActions, elements] });
      },
    });
  }
  // Another plugin draws this row, or the host has changed.
  return (
    <>
      {row}
      <div style={OWN_ROW}>{elements}</div>
    </>
  );
}

function isBubble(row: ReactNode): row is Bubble {
  return isValidElement<{ actions?: unknown }>(row) && typeof row.props.actions === 'function';
}
