import type { ComponentType } from 'react';
import { addToSlot, registerScoped, type SlotOptions } from './add-to-slot.tsx';
import type { ClientContext, Dispose } from './client-context.ts';
import { ErrorBoundary } from './error-boundary.ts';
import type { SlotProps } from './slot-map.ts';
import { useStrings } from './strings.ts';

// Declared by packages/client/ui-settings-general/src/client/SettingsRoot.tsx@325b2d2. Older hosts draw their gear.
const ICON_SLOT = 'settings.section.icon';
const AFTER_BUILT_IN_PAGES = 100;
const FAILED = {
  en: 'This page failed. The browser console has the error.',
  zh: '此页面出错，详情见浏览器控制台。',
};

/**
 * A Settings page's entry in the navigation.
 *
 * @example
 * const options: SettingsSectionOptions = { id: 'my-plugin', label: { en: 'Pins', zh: '置顶' } };
 */
export type SettingsSectionOptions = SlotOptions<'settings.section'> & {
  /** Drawn beside the label, on hosts that take an icon. */
  icon?: ComponentType<{ size: number }>;
};

/**
 * Adds a page to Settings, after the host's own unless `order` says otherwise.
 *
 * @example
 * addSettingsSection(ctx, { id: 'my-plugin', label: { en: 'Pins', zh: '置顶' }, icon: PinIcon }, PinsPage);
 */
export function addSettingsSection(
  ctx: ClientContext,
  { icon, id, label, order = AFTER_BUILT_IN_PAGES }: SettingsSectionOptions,
  Page: ComponentType<SlotProps<'settings.section'>>,
): Dispose {
  const removePage = addToSlot(ctx, 'settings.section', { id, label, order }, (props) => (
    <ErrorBoundary label={`The settings page "${id}"`} fallback={<p role="alert">{useStrings(FAILED)}</p>}>
      <Page {...props} />
    </ErrorBoundary>
  ));
  // Builds differ in whether this slot is a list or keyed.
  const removeIcon =
    icon && ctx.slots.inject(ICON_SLOT, () => registerScoped(ctx, { name: ICON_SLOT, id, key: id }, icon));
  return () => {
    removePage();
    removeIcon?.();
  };
}
