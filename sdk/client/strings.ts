import { useCallback, useSyncExternalStore } from 'react';
import type { ClientContext } from './client-context.ts';
import { useClientContext } from './plugin-scope.tsx';

/**
 * One value for each of DSH's languages.
 *
 * @example
 * const label: Localized<string> = { en: 'Pins', zh: '置顶' };
 */
export interface Localized<Value> {
  en: Value;
  zh: Value;
}

/**
 * Declares a plugin's strings. Chinese must have exactly the keys and parameters that English has.
 *
 * @example
 * const strings = defineStrings({
 *   en: { pin: 'Pin', pinned: (count: number) => `${count} pinned` },
 *   zh: { pin: '置顶', pinned: (count) => `已置顶 ${count} 条` },
 * });
 */
export function defineStrings<Strings>(strings: { en: Strings; zh: NoInfer<Strings> }): Localized<Strings> {
  return strings;
}

/**
 * The value for the language that DSH shows now. In a component, {@link useStrings} also follows changes.
 *
 * @example
 * window.alert(localize(ctx, strings).pin);
 */
export function localize<Value>(ctx: ClientContext, values: Localized<Value>): Value {
  return ctx.locale.getSnapshot().active.startsWith('zh') ? values.zh : values.en;
}

/**
 * The strings for the language that DSH shows. The component renders again when the user switches.
 *
 * @example
 * const text = useStrings(strings);
 * return <span>{text.pinned(3)}</span>;
 */
export function useStrings<Strings>(strings: Localized<Strings>): Strings {
  const ctx = useClientContext();
  const subscribe = useCallback((listener: () => void) => ctx.locale.subscribe(listener), [ctx]);
  useSyncExternalStore(subscribe, () => ctx.locale.getSnapshot().active);
  return localize(ctx, strings);
}
