import { HostRefusal } from '../host-failure.ts';
import type { DriverListener, HistoryEntry, HostDriver } from './host-driver.ts';
import { postJson, postRpc } from './post-rpc.ts';

const PAGE_MESSAGES = 1000;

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

async function openEventStream(origin: string, listener: DriverListener): Promise<WebSocket> {
  const socket = new WebSocket(new URL('/api/events.mux', origin.replace(/^http/, 'ws')));
  socket.addEventListener('message', ({ data }) => deliver(origin, JSON.parse(String(data)) as MuxFrame, listener));
  await new Promise((resolve, reject) => {
    socket.addEventListener('open', resolve);
    socket.addEventListener('error', () => reject(new HostRefusal('/api/events.mux did not open.')));
  });
  return socket;
}

/** Drives hosts with no login and methods named like `session.prompt`: 0.1.0 and 0.1.1. */
export async function connectDottedRpc(origin: string, listener: DriverListener): Promise<HostDriver> {
  const socket = await openEventStream(origin, listener);
  const rpc = <Value>(method: string, payload: object): Promise<Value> => postRpc(origin, method, payload);
  return {
    loginHeaders: {},
    rpc,
    async createSession(path) {
      // The composer is read-only for a session outside any workspace. Creating one twice returns the first.
      const { workspace } = await rpc<{ workspace: { workspaceId: string } }>('workspace.create', { path });
      return (await rpc<{ sessionId: string }>('session.create', { workspaceId: workspace.workspaceId })).sessionId;
    },
    async listSessions() {
      const { items } = await rpc<{ items: { sessionId: string; origin?: string }[] }>('session.list', {});
      return items.map((item) => ({ sessionId: item.sessionId, isChild: item.origin === 'subagent' }));
    },
    // Reading history leaves a session cold; asking for its models resumes the agent.
    open: (sessionId) => rpc('session.models', { sessionId }),
    prompt: (sessionId, content) => rpc('session.prompt', { sessionId, mode: 'queue', content }),
    cancel: (sessionId) => rpc('session.cancel', { sessionId }),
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
