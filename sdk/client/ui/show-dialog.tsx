import { type ComponentType, useLayoutEffect } from 'react';
import type { ClientContext } from '../client-context.ts';
import { type Closable, showOverlay } from './show-overlay.tsx';
import { useReturnFocus } from './use-return-focus.ts';

/**
 * Shows a component that draws a `Modal`, and resolves with what it passes to `close`. Focus starts on the control
 * marked `data-modal-autofocus`, stays out of the app behind, and then goes back to where it was.
 *
 * @example
 * const confirmed = await showDialog<boolean>(ctx, ({ close }) => (
 *   <Modal open onClose={close} title="Unpin all?" closeLabel="Close" footer={<Button onClick={() => close(true)}>Unpin</Button>} />
 * ));
 */
export function showDialog<Answer>(
  ctx: ClientContext,
  Dialog: ComponentType<Closable<Answer>>,
): Promise<Answer | undefined> {
  return showOverlay<Answer>(ctx, ({ close }) => {
    useReturnFocus();
    useLayoutEffect(holdFocus, []);
    return <Dialog close={close} />;
  });
}

/** The dialog of 0.1.0-rc.8 leaves focus where it was. Like all of the host's, it is drawn outside the app's root. */
function holdFocus(): (() => void) | undefined {
  document.querySelector<HTMLElement>('[role=dialog] [data-modal-autofocus]')?.focus();
  const app = document.getElementById('root');
  if (app === null || app.inert) return undefined;
  app.inert = true;
  return () => {
    app.inert = false;
  };
}
