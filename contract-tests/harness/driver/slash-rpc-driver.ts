// Written from upstream's source, at eb0a43c unless noted. No host that speaks this has been run.
// packages/api/gateway/src/stream-protocol.ts@cb7bc14, packages/api/session-controller/src/{index,history,types}.ts,
// packages/api/workspace-controller/src/index.ts, packages/api/remotes/src/remote-events.ts@1fdd612.
import type { DriverListener, HostConnection, HostDriver } from './host-driver.ts';
import { postRpc } from './post-rpc.ts';
import { SessionFollower } from './session-follower.ts';
import { sharedCalls } from './shared-calls.ts';
import { openStreamMux } from './stream-mux.ts';

type HostEvent =
  | { type: 'ready'; clientId: string }
  | { type: 'emit'; event: string; args: { sessionId: string }[] }
  | { type: 'waterfall'; event: string; eventId: string; agentId: string; request: { toolName: string } }
  | { type: 'cancel' };

interface ControllerContext {
  sessionController: { resolveAgent(sessionId: string): Promise<{ error?: Error }> };
}

/** Runs in the host. Following a session wakes it in the background, or on later hosts not at all, and tells no error. */
async function resumeAgent(ctx: ControllerContext, sessionId: string): Promise<void> {
  const { error } = await ctx.sessionController.resolveAgent(sessionId);
  if (error) throw error;
}

/** Drives hosts with a login and methods named like `session/prompt`: 0.1.2 and later. */
export async function connectSlashRpc(connection: HostConnection, listener: DriverListener): Promise<HostDriver> {
  const { origin, loginHeaders, evaluate } = connection;
  const post = <Value>(method: string, args: object): Promise<Value> => postRpc(origin, method, { args }, loginHeaders);
  // Arguments go by the name of the method's parameter, and `list` marks its own as unused.
  const call = <Value>(method: string, request: object): Promise<Value> =>
    post(method, method === 'session/list' ? { _request: request } : { request });
  const rpc = <Value>(method: string, payload: object): Promise<Value> =>
    method.includes('/') ? postRpc(origin, method, payload, loginHeaders) : call(method.replace('.', '/'), payload);

  const mux = await openStreamMux(origin, loginHeaders);
  const sessions = new SessionFollower(mux, call, listener);
  let clientId: string;
  await mux.open<HostEvent>('$events', {}, (item) => {
    if (item.type === 'ready') {
      clientId = item.clientId;
    } else if (item.type === 'emit' && item.event === 'api-session/added') {
      // Nobody may be waiting for this session. Whoever calls for it follows it again, and gets the error.
      for (const { sessionId } of item.args) sessions.follow(sessionId).catch(() => undefined);
    } else if (item.type === 'waterfall' && item.event === 'approval/request') {
      listener.onApproval(item.agentId, {
        toolName: item.request.toolName,
        answer: (value) =>
          post('$events/result', { clientId, eventId: item.eventId, outcome: { kind: 'result', value } }),
      });
    }
  });

  return {
    ...sharedCalls(rpc),
    loginHeaders,
    rpc,
    async open(sessionId) {
      await evaluate(resumeAgent.toString(), sessionId);
      await sessions.follow(sessionId);
    },
    async prompt(sessionId, content) {
      await sessions.follow(sessionId);
      await call('session/prompt', { requestId: crypto.randomUUID(), sessionId, mode: 'queue', content });
    },
    history: (sessionId) => sessions.history(sessionId),
    close: () => mux.close(),
  };
}
