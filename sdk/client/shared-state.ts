import { useSyncExternalStore } from 'react';

/**
 * What {@link createSharedState} returns.
 *
 * @example
 * const editing: SharedState<string | undefined> = createSharedState<string | undefined>(undefined);
 */
export interface SharedState<Value> {
  get: () => Value;
  set: (value: Value) => void;
  /** A hook. The component renders again only when the selected value changes, so select a primitive or a stored object. */
  use: <Selected>(select: (value: Value) => Selected) => Selected;
}

/**
 * State for components that have no common parent of yours, such as an action and the overlay it opens.
 *
 * @example
 * const editing = createSharedState<string | undefined>(undefined);
 * const isOpen = editing.use((id) => id === message.messageId);
 */
export function createSharedState<Value>(initial: Value): SharedState<Value> {
  let current = initial;
  const listeners = new Set<() => void>();
  const subscribe = (listener: () => void): (() => void) => {
    listeners.add(listener);
    return () => listeners.delete(listener);
  };
  return {
    get: () => current,
    set: (value) => {
      current = value;
      for (const listener of listeners) listener();
    },
    use: (select) => useSyncExternalStore(subscribe, () => select(current)),
  };
}
