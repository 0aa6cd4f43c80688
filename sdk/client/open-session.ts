import type { ClientContext, SessionsService } from './client-context.ts';
import { showSession } from './host-seam.ts';

const LISTING_TIMEOUT_MS = 10_000;

/**
 * Shows a conversation in the main view. One that the host half has just created may not have reached the browser yet,
 * so this waits for it, and rejects if it does not come.
 *
 * @example
 * const { sessionId } = await api.branch({ messageId });
 * await openSession(ctx, sessionId);
 */
export async function openSession(ctx: ClientContext, sessionId: string): Promise<void> {
  const { list } = ctx.get('sessions') as SessionsService;
  const isListed = (): boolean => Object.hasOwn(list.getSnapshot().byId, sessionId);
  if (!isListed()) {
    const { promise, resolve, reject } = Promise.withResolvers<void>();
    const timer = setTimeout(() => reject(new Error(`DSH lists no session "${sessionId}".`)), LISTING_TIMEOUT_MS);
    const unsubscribe = list.subscribe(() => {
      if (isListed()) resolve();
    });
    try {
      await promise;
    } finally {
      clearTimeout(timer);
      unsubscribe();
    }
  }
  showSession(ctx, sessionId);
}
