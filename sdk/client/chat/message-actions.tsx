import { type ComponentType, type ReactNode, startTransition, useEffect, useState } from 'react';
import type { ClientContext, Dispose } from '../client-context.ts';
import { chatHookOf } from '../host-seam.ts';
import { useSessionHooks } from '../plugin-scope.tsx';
import { addAssistantAction } from './assistant-actions.tsx';
import type { ChatMessage } from './chat-row.ts';
import { addUserAction } from './user-actions.tsx';

/**
 * Where an action goes.
 *
 * @example
 * const options: MessageActionOptions = { id: 'my-plugin.pin', on: 'assistant', order: 10 };
 */
export interface MessageActionOptions {
  /** Unique across all plugins, so start it with the plugin's name. */
  id: string;
  /** `assistant` is the reply that closes a turn: the host gives the steps before it no buttons. */
  on: ChatMessage['role'];
  /** Lower comes first. Default 0. */
  order?: number;
}

/**
 * Adds a component to the row of buttons under each message, after Copy.
 *
 * @example
 * addMessageAction(ctx, { id: 'my-plugin.pin', on: 'user' }, ({ message }) => (
 *   <ActionButton label="Pin" icon="Check" onClick={() => pin(message.sessionId, message.messageId)} />
 * ));
 */
export function addMessageAction(
  ctx: ClientContext,
  { id, on, order = 0 }: MessageActionOptions,
  Action: ComponentType<{ message: ChatMessage }>,
): Dispose {
  const add = on === 'user' ? addUserAction : addAssistantAction;
  return add(ctx, { id, order }, ({ message }): ReactNode => useIsDue(message) && <Action message={message} />);
}

/** As many of the shortest turns as fill a tall window. */
const TURNS_IN_SIGHT = 6;

/** A chat opens at its end. The actions further up would only delay its first paint, so they follow that. */
function useIsDue({ turn = Infinity }: ChatMessage): boolean {
  const useChat = chatHookOf(useSessionHooks());
  const isInSight = useChat(({ timeline }) => turn > (timeline.turnOrder.at(-1) ?? 0) - TURNS_IN_SIGHT);
  const [isDue, setDue] = useState(isInSight);
  useEffect(() => {
    if (isDue) return undefined;
    const frame = requestAnimationFrame(() => startTransition(() => setDue(true)));
    return () => cancelAnimationFrame(frame);
  }, [isDue]);
  return isDue;
}
