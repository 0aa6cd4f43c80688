// What the user has open on a message. It is kept outside the rows, which the chat unmounts when the user looks elsewhere.
import { createSharedState, type SharedState } from 'dsh-plugin-kit/client';
import type { Version } from '../operations.ts';
import type { MessageRef } from './api.ts';

export interface Draft extends MessageRef {
  /** Changed in place as the user types: no row needs to draw again for that. */
  text: string;
  attachments: number;
}

/** An earlier version of a round, on show in place of the one whose prompt is `messageId`. */
export interface Paging extends MessageRef {
  versions: readonly Version[];
  index: number;
}

export const drafts = createSharedState<readonly Draft[]>([]);
export const pagings = createSharedState<readonly Paging[]>([]);

/** A fork has its parent's message ids. */
function isSame(left: MessageRef, right: MessageRef): boolean {
  return left.messageId === right.messageId && left.sessionId === right.sessionId;
}

export function useOpen<Item extends MessageRef>(
  state: SharedState<readonly Item[]>,
  message: MessageRef | undefined,
): Item | undefined {
  return state.use((items) => message && items.find((item) => isSame(item, message)));
}

export function open<Item extends MessageRef>(state: SharedState<readonly Item[]>, item: Item): void {
  state.set([...state.get().filter((other) => !isSame(other, item)), item]);
}

export function close<Item extends MessageRef>(state: SharedState<readonly Item[]>, message: MessageRef): void {
  state.set(state.get().filter((item) => !isSame(item, message)));
}
