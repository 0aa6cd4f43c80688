import type { ComponentType } from 'react';
import type { ClientContext, Dispose, SlotRegistration } from './client-context.ts';
import { PluginScope } from './plugin-scope.tsx';
import type { SlotProps, Slots } from './slot-map.ts';
import { localize, type Localized } from './strings.ts';

interface ListOptions {
  /** Unique in the slot across all plugins, so start it with the plugin's name. */
  id: string;
  /** Lower comes first. Default 0. */
  order?: number;
}

interface OptionsByKind {
  list: ListOptions;
  tabs: ListOptions & { label: string | Localized<string> };
  keyed: { key: string };
}

/**
 * What a registration in a slot needs: an `id` in a list, a `label` too for a tab, a `key` in a keyed slot.
 *
 * @example
 * const options: SlotOptions<'conversation.view'> = { id: 'my-plugin.map', label: 'Map' };
 */
export type SlotOptions<Name extends keyof Slots> = OptionsByKind[Slots[Name]['kind']];

/** Registers a component inside a {@link PluginScope}. The slot must be declared already. */
export function registerScoped<Props extends object>(
  ctx: ClientContext,
  registration: SlotRegistration,
  Component: ComponentType<Props>,
): Dispose {
  const label = `"${registration.id ?? registration.key}" in ${registration.name}`;
  return ctx.slots.register(registration, (props: Props) => (
    <PluginScope ctx={ctx} label={label} host={props}>
      <Component {...props} />
    </PluginScope>
  ));
}

/**
 * Shows a component in one of the host's slots, whenever the slot exists and until the plugin unloads.
 *
 * @example
 * addToSlot(ctx, 'conversation.input.right', { id: 'my-plugin.badge' }, ({ sessionId }) => <Badge id={sessionId} />);
 */
export function addToSlot<Name extends keyof Slots>(
  ctx: ClientContext,
  name: Name,
  options: SlotOptions<Name>,
  Component: ComponentType<SlotProps<Name>>,
): Dispose {
  const { label, ...place }: Partial<OptionsByKind['tabs'] & OptionsByKind['keyed']> = options;
  const labels = typeof label === 'string' ? { en: label, zh: label } : label;
  const registration = { ...place, name, label: labels && (() => localize(ctx, labels)) };
  return ctx.slots.inject(name, () => registerScoped(ctx, registration, Component));
}
