import { useEffect, useState } from 'react';

/** When the component unmounts, puts focus back where it was before, unless the user has since moved it. */
export function useReturnFocus(): void {
  // Read while rendering, since the component may take the place of the focused button.
  const [findOpener] = useState(rememberFocus);
  useEffect(
    () => () => {
      if (document.activeElement === document.body) findOpener()?.focus();
    },
    [findOpener],
  );
}

/** A row's buttons are made anew when an overlay gives way. The host's seat around the row stays. */
function rememberFocus(): () => HTMLElement | null | undefined {
  const opener = document.activeElement as HTMLElement | null;
  const seat = opener?.closest('[data-chat-flow-kind]');
  const sameName = `[aria-label="${CSS.escape(opener?.ariaLabel ?? '')}"]`;
  return () => (opener?.isConnected ? opener : seat?.querySelector<HTMLElement>(sameName));
}
