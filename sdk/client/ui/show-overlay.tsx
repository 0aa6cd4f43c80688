import type { ComponentType } from 'react';
import { addToSlot } from '../add-to-slot.tsx';
import type { ClientContext } from '../client-context.ts';

export interface Closable<Answer> {
  close: (answer?: Answer) => void;
}

/** Mounts a component over the app until it calls `close`, and resolves with what it passed. */
export function showOverlay<Answer>(
  ctx: ClientContext,
  Content: ComponentType<Closable<Answer>>,
): Promise<Answer | undefined> {
  return new Promise((resolve) => {
    const id = `dsh-kit.overlay.${Math.random().toString(36).slice(2)}`;
    const remove = addToSlot(ctx, 'shell.overlay', { id }, () => <Content close={close} />);
    function close(answer?: Answer): void {
      remove();
      resolve(answer);
    }
  });
}
