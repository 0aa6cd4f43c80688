import type { ReactNode } from 'react';
import type { ClientContext } from '../client-context.ts';
import { hostPrimitive } from '../host-seam.ts';
import { Icon } from './primitives.ts';
import { showOverlay } from './show-overlay.tsx';

/**
 * Shows a short warning in the host's banner for four seconds.
 *
 * @example
 * showToast(ctx, 'This message is already pinned.');
 */
export function showToast(ctx: ClientContext, text: string): void {
  const Toast = hostPrimitive<{ text: string; icon: ReactNode; onDone: () => void }>('Toast');
  void showOverlay(ctx, ({ close }) => <Toast text={text} icon={<Icon name="Warning" />} onDone={close} />);
}
