import type { ComponentType } from 'react';
import { addToSlot, registerScoped, type SlotOptions } from './add-to-slot.tsx';
import type { ClientContext, Dispose } from './client-context.ts';
import { ErrorBoundary } from './error-boundary.ts';
import { settingsIconPlace } from './host-seam.ts';
import type { SlotProps } from './slot-map.ts';
import { useStrings } from './strings.ts';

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
  const removeIcon = ctx.slots.inject('settings.section', () => {
    const place = settingsIconPlace(ctx, id);
    return icon && place ? registerScoped(ctx, place, icon) : () => {};
  });
  return () => {
    removePage();
    removeIcon();
  };
}
