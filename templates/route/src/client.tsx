import { addSettingsSection, defineClient } from 'dsh-plugin-kit/client';
import { SnippetsPage } from './snippets-page.tsx';

export const { name, inject, apply } = defineClient({
  name: '__NAME__',
  apply(ctx) {
    addSettingsSection(ctx, { id: '__ID__', label: { en: 'Snippets', zh: '常用提示词' }, order: 100 }, SnippetsPage);
  },
});
