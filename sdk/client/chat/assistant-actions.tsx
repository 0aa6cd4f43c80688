import { type ComponentType, useMemo } from 'react';
import { addToSlot } from '../add-to-slot.tsx';
import type { ClientContext, Dispose } from '../client-context.ts';
import { chatHookOf } from '../host-seam.ts';
import type { HostChat, HostNode } from '../host-shapes.ts';
import { useSessionHooks } from '../plugin-scope.tsx';
import { type ChatMessage, messageOf, replyOf, TAIL_KIND } from './chat-row.ts';

/** Every row looks itself up on every update, so they share one index for as long as the rows stay the same. */
const tailKeysByOrder = /* @__PURE__ */ new WeakMap<HostChat['order'], Map<string | undefined, string>>();

function findTail({ order, nodes }: HostChat, messageId: string): HostNode | undefined {
  let keys = tailKeysByOrder.get(order);
  if (!keys?.has(messageId)) {
    const tails = nodes.values().filter((node) => node.kind === TAIL_KIND);
    keys = new Map(tails.map((tail) => [replyOf(tail)?.finalNode?.messageId, tail.key]));
    tailKeysByOrder.set(order, keys);
  }
  const key = keys.get(messageId);
  return key === undefined ? undefined : nodes.get(key);
}

export function addAssistantAction(
  ctx: ClientContext,
  place: { id: string; order: number },
  Action: ComponentType<{ message: ChatMessage }>,
): Dispose {
  return addToSlot(ctx, 'conversation.chat.assistant-actions', place, ({ sessionId, messageId }) => {
    const useChat = chatHookOf(useSessionHooks());
    const tail = useChat((chat) => findTail(chat, messageId));
    const message = useMemo(() => {
      const reply = tail && messageOf(tail, tail.location.turn?.turn);
      return reply && { sessionId, ...reply };
    }, [sessionId, tail]);
    return message && <Action message={message} />;
  });
}
