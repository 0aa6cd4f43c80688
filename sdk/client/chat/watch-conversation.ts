import { useEffect } from 'react';
import type { ClientContext } from '../client-context.ts';
import { chatHookOf } from '../host-seam.ts';
import type { HostChat } from '../host-shapes.ts';
import { useSessionHooks } from '../plugin-scope.tsx';
import { createSharedState, type SharedState } from '../shared-state.ts';
import { USER_KINDS } from './chat-row.ts';
import { watchReplacements } from './replacements.ts';

/** A turn starts with several changes in a row. One request after them does for all, and does not hold up the turn. */
const SETTLE_MS = 80;

interface Watch<Value> {
  state: SharedState<Value | undefined>;
  revision?: string;
  request?: AbortController;
}

/**
 * Keeps something that the host half knows about each open conversation up to date. `load` runs when a conversation is
 * shown, and again when a prompt or a replacement arrives, a turn starts or ends, or an idle session's queue grows or
 * shrinks, however many rows ask. Returns a hook that selects from the last answer, which is `undefined` before the
 * first. A rejection leaves it as it was.
 *
 * @example
 * const usePins = watchConversation(ctx, (sessionId, signal) => api.call('pins', { sessionId }, { signal }));
 * const isPinned = usePins((pins) => pins?.includes(message.messageId));
 */
export function watchConversation<Value>(
  ctx: ClientContext,
  load: (sessionId: string, signal: AbortSignal) => Promise<Value>,
): <Selected>(select: (value: Value | undefined) => Selected) => Selected {
  const useLastReplacement = watchReplacements(ctx, (all) => all.at(-1)?.seq);
  // Keyed by the host's store of a conversation, so that an answer is freed with it.
  const watches = new WeakMap<HostChat['nodes'], Watch<Value>>();
  const timers = new Set<ReturnType<typeof setTimeout>>();
  ctx.effect(() => () => timers.forEach(clearTimeout));

  function reload(watch: Watch<Value>, sessionId: string, revision: string): void {
    if (watch.revision === revision) return;
    watch.revision = revision;
    watch.request?.abort();
    const { signal } = (watch.request = new AbortController());
    const timer = setTimeout(() => {
      timers.delete(timer);
      void loadInto(watch, sessionId, signal);
    }, SETTLE_MS);
    timers.add(timer);
  }

  async function loadInto(watch: Watch<Value>, sessionId: string, signal: AbortSignal): Promise<void> {
    try {
      signal.throwIfAborted();
      const value = await load(sessionId, signal);
      if (!signal.aborted) watch.state.set(value);
    } catch {
      // The next row to be drawn asks again.
      if (!signal.aborted) watch.revision = undefined;
    }
  }

  return (select) => {
    const host = useSessionHooks();
    const useChat = chatHookOf(host);
    const nodes = useChat((chat) => chat.nodes);
    const watch = watches.get(nodes) ?? { state: createSharedState<Value | undefined>(undefined) };
    watches.set(nodes, watch);
    const activity = host.useSession(({ running, queue }) => (running ? 'running' : queue?.length));
    const revision = [useChat(lastPromptKey), useLastReplacement(), activity].join();
    useEffect(() => reload(watch, host.sessionId, revision), [watch, host.sessionId, revision]);
    return watch.state.use(select);
  };
}

/** Every row asks on every streamed chunk. */
const lastPromptKeys = /* @__PURE__ */ new WeakMap<HostChat['order'], string | undefined>();

function lastPromptKey({ order, nodes }: HostChat): string | undefined {
  if (!lastPromptKeys.has(order)) {
    const key = order.findLast((candidate) => USER_KINDS.includes(nodes.get(candidate)?.kind ?? ''));
    lastPromptKeys.set(order, key);
  }
  return lastPromptKeys.get(order);
}
