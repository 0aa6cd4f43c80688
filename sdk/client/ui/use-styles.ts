import { useInsertionEffect } from 'react';

const mounted = /* @__PURE__ */ new Map<string, { element: HTMLStyleElement; users: number }>();

/**
 * Keeps a style sheet in the page while any component that uses it is mounted, so none outlives the plugin. Rules are
 * global: prefix class names, and take colours from the host's `--dsw-alias-*` variables to follow its theme.
 *
 * @example
 * useStyles('.my-plugin-note { color: var(--dsw-alias-label-tertiary) }');
 */
export function useStyles(css: string): void {
  useInsertionEffect(() => {
    const sheet = mounted.get(css) ?? { element: appendSheet(css), users: 0 };
    mounted.set(css, sheet);
    sheet.users++;
    return () => {
      if (--sheet.users > 0) return;
      sheet.element.remove();
      mounted.delete(css);
    };
  }, [css]);
}

function appendSheet(css: string): HTMLStyleElement {
  const element = document.createElement('style');
  // The loader credits an unlabelled sheet to the next plugin it loads, and removes it when that plugin reloads.
  element.dataset.plugin = 'dsh-plugin-kit';
  element.textContent = css;
  return document.head.appendChild(element);
}
