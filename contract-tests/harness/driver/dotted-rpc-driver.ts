import {
  PAGE_MESSAGES,
  type DriverListener,
  type HistoryEntry,
  type HostConnection,
  type HostDriver,
} from './host-driver.ts';
import { openSocket } from './open-socket.ts';
import { postJson, postRpc } from './post-rpc.ts';
import { sharedCalls } from './shared-calls.ts';

interface MuxFrame {
  rpcId: string;
  payload:
    | ({ type: 'session/event'; sessionId: string } & HistoryEntry)
    | { type: 'approval/requested'; sessionId: string; approvalId: string; toolName: string };
}

function deliver(origin: string, { rpcId, payload }: MuxFrame, listener: DriverListener): void {
  if (payload.type === 'session/event') {
    const { sessionId, event, view } = payload;
    listener.onEvent(sessionId, view ? { event, view } : { event });
  } else if (payload.type === 'approval/requested') {
    const { sessionId, approvalId, toolName } = payload;
    listener.onApproval(sessionId, {
      toolName,
      async answer(outcome): Promise<void> {
        const result = { ok: true, value: { sessionId, approvalId, outcome } };
        await postJson(new URL('/api/respond', origin), { type: 'client-response', rpcId, result });
      },
    });
  }
}

/** Drives hosts with no login and methods named like `session.prompt`: 0.1.0 and 0.1.1. */
export async function connectDottedRpc(
  { origin }: Pick<HostConnection, 'origin'>,
  listener: DriverListener,
): Promise<HostDriver> {
  const socket = await openSocket<MuxFrame>(new URL('/api/events.mux', origin), {}, (frame) =>
    deliver(origin, frame, listener),
  );
  const rpc = <Value>(method: string, payload: object): Promise<Value> => postRpc(origin, method, payload);
  return {
    ...sharedCalls(rpc),
    loginHeaders: {},
    rpc,
    // Reading history leaves a session cold; asking for its models resumes the agent.
    open: (sessionId) => rpc('session.models', { sessionId }),
    prompt: (sessionId, content) => rpc('session.prompt', { sessionId, mode: 'queue', content }),
    async history(sessionId) {
      const pages: HistoryEntry[][] = [];
      for (let hasMore = true; hasMore;) {
        const request = { sessionId, beforeSeq: pages[0]?.[0]?.event.seq, maxMessages: PAGE_MESSAGES };
        const page = await rpc<{ events: HistoryEntry[]; hasMore: boolean }>('session.history', request);
        pages.unshift(page.events);
        hasMore = page.hasMore;
      }
      return pages.flat();
    },
    close: () => socket.close(),
  };
}
