import { errorMessage } from '../../contracts/error-message.ts';
import { untilAborted } from '../bounded-wait.ts';
import { ContextError } from './context-error.ts';

export const WAIT_LIMIT_MS = 20_000;

/** Waits for the host, but not for ever. `what` completes "The host failed to…". For use before any write. */
export async function askHost<T>(what: string, work: Promise<T>, signal?: AbortSignal): Promise<T> {
  const limit = new AbortController();
  const timer = setTimeout(() => limit.abort(), WAIT_LIMIT_MS);
  try {
    return await untilAborted(work, signal ? AbortSignal.any([signal, limit.signal]) : limit.signal);
  } catch (cause) {
    if (cause instanceof ContextError) throw cause;
    throwIfCancelled(signal);
    if (limit.signal.aborted) {
      throw new ContextError('host-timeout', `The host failed to ${what} within ${WAIT_LIMIT_MS / 1000} seconds.`);
    }
    throw new ContextError('host-failed', `The host failed to ${what}: ${sentence(cause)}`, { cause });
  } finally {
    clearTimeout(timer);
  }
}

export function throwIfCancelled(signal: AbortSignal | undefined): void {
  if (signal?.aborted) throw new ContextError('cancelled', 'The change was cancelled.', { cause: signal.reason });
}

/** The message of a thrown value, ending in one full stop. */
export function sentence(thrown: unknown): string {
  return errorMessage(thrown).replace(/\.?$/, '.');
}
