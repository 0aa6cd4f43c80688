import { addSettingsSection, defineClient } from 'dsh-plugin-kit/client';
import { AdaptationIcon } from './icon.tsx';
import { Page } from './page.tsx';
import { strings } from './strings.ts';

export const { name, inject, apply } = defineClient({
  name: 'dsh-kit-adaptive-update',
  apply(ctx) {
    const label = { en: strings.en.title, zh: strings.zh.title };
    addSettingsSection(ctx, { id: 'adaptive-update', label, icon: AdaptationIcon }, Page);
  },
});
