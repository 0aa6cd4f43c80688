import { addToolView, defineClient } from 'dsh-plugin-kit/client';

export const { name, inject, apply } = defineClient({
  name: '__NAME__',
  apply(ctx) {
    // Newer hosts draw a card only for a tool that registers one in the browser.
    addToolView(ctx, 'sort_lines');
  },
});
