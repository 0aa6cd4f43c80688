import { type ClientContext, OperationError, showDialog } from 'dsh-plugin-kit/client';
import type { Inspection, Later, Target } from '../operations.ts';
import { api, type MessageRef, targetOf } from './api.ts';
import { type Choice, ResendDialog } from './resend-dialog.tsx';

/** The message as the host has it now. Rejects as the operation would, so that the user is not asked in vain. */
export async function inspect(message: MessageRef, check: 'cannotEdit' | 'cannotRegenerate'): Promise<Inspection> {
  const inspection = await api.call('inspect', targetOf(message));
  const obstacle = inspection[check];
  if (obstacle) throw new OperationError(obstacle, obstacle);
  return inspection;
}

/**
 * Sends a message's round again. It asks first if later rounds or changed files are at stake.
 *
 * @returns False if the user called it off.
 */
export async function resend(
  ctx: ClientContext,
  message: MessageRef,
  send: (input: Target & { later: Later }) => Promise<unknown>,
): Promise<boolean> {
  // Most often nothing is at stake, and one request is enough.
  try {
    await send({ ...targetOf(message), later: 'ask' });
    return true;
  } catch (error) {
    if (!(error instanceof OperationError && error.code === 'ask-first')) throw error;
  }

  const { round } = await inspect(message, 'cannotRegenerate');
  const later = round && (await showDialog<Choice>(ctx, ({ close }) => <ResendDialog round={round} close={close} />));
  if (later === undefined) return false;
  await send({ ...targetOf(message), later });
  return true;
}
