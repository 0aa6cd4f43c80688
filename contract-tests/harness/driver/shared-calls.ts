import type { HostDriver } from './host-driver.ts';

type Rpc = <Value>(dottedMethod: string, payload: object) => Promise<Value>;

/** The calls whose arguments and answers are the same on every host. Only their names and envelopes differ. */
export function sharedCalls(rpc: Rpc): Pick<HostDriver, 'createSession' | 'listSessions' | 'cancel'> {
  return {
    async createSession(path) {
      // The composer is read-only for a session outside any workspace. Creating one twice returns the first.
      const { workspace } = await rpc<{ workspace: { workspaceId: string } }>('workspace.create', { path });
      return (await rpc<{ sessionId: string }>('session.create', { workspaceId: workspace.workspaceId })).sessionId;
    },
    async listSessions() {
      const { items } = await rpc<{ items: { sessionId: string; origin?: string }[] }>('session.list', {});
      return items.map((item) => ({ sessionId: item.sessionId, isChild: item.origin === 'subagent' }));
    },
    cancel: (sessionId) => rpc('session.cancel', { sessionId }),
  };
}
