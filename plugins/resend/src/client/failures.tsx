import {
  Button,
  type ClientContext,
  localize,
  Modal,
  OperationError,
  showDialog,
  showToast,
} from 'dsh-plugin-kit/client';
import { reasons, strings } from './strings.ts';

function knownReason(ctx: ClientContext, error: unknown): string | undefined {
  const byCode: Record<string, string> = localize(ctx, reasons);
  return error instanceof OperationError ? byCode[error.code] : undefined;
}

/** For the editor, which shows the message of a rejection beside the text. */
export function translated(ctx: ClientContext, error: unknown): unknown {
  const reason = knownReason(ctx, error);
  return reason === undefined ? error : new Error(reason);
}

/** Runs what a button does, and tells the user if it fails. */
export async function attempt(ctx: ClientContext, action: () => Promise<unknown>): Promise<void> {
  try {
    await action();
  } catch (error) {
    const reason = knownReason(ctx, error);
    if (reason !== undefined) showToast(ctx, reason);
    else await showFailure(ctx, (error as Error).message);
  }
}

/** The message may say what was half written, so it stays until it is read. */
function showFailure(ctx: ClientContext, message: string): Promise<unknown> {
  const text = localize(ctx, strings);
  return showDialog(ctx, ({ close }) => {
    const footer = (
      <Button variant="primary" data-modal-autofocus onClick={() => close()}>
        {text.close}
      </Button>
    );
    return (
      <Modal open onClose={close} title={text.failed} closeLabel={text.close} description={message} footer={footer} />
    );
  });
}
