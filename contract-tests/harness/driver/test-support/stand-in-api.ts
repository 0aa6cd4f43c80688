// The stand-in's methods and streams, after packages/api/session-controller/src/{index,history,types}.ts@eb0a43c.
import { randomUUID } from 'node:crypto';

// oxlint-disable-next-line typescript/no-explicit-any -- the real host's services, whose types the kit does not install
export type Loose = any;

type Push = (item: object) => void;

/** Far below what the driver asks for, so that a history of two turns takes several pages. */
const PAGE_EVENTS = 30;

function refuse(code: string, message: string): never {
  throw Object.assign(new Error(message), { code });
}

export function exactly(value: Loose, ...keys: string[]): Loose {
  const found = Object.keys(value).toSorted().join();
  return found === keys.toSorted().join()
    ? value
    : refuse('gateway/bad-request', `expected ${keys.join()}, got ${found}`);
}

function page(events: Loose[], throughSeq: number, beforeSeq = throughSeq + 1) {
  const end = Math.min(throughSeq + 1, beforeSeq);
  const start = Math.max(0, end - PAGE_EVENTS);
  return { records: events.slice(start, end).map((event) => ({ type: 'event', event })), hasMore: start > 0 };
}

export function createApi(ctx: Loose): { methods: Loose; streams: Loose } {
  const real = async (area: string, name: string, payload: object) => {
    const { result } = await ctx.apiProxy[area][name]({ rpcId: randomUUID(), payload });
    return result.ok ? result.value : refuse(result.error.code, result.error.message);
  };
  const forward = (area: string, name: string) => (args: Loose) => real(area, name, exactly(args, 'request').request);
  const idOf = (address: Loose) => address.sessionId ?? address.childSessionId;
  const eventsAt = async (address: Loose): Promise<Loose[]> => {
    const { items } = await real('sessions', 'list', {});
    const listed = items.find(({ sessionId }: Loose) => sessionId === idOf(address));
    if (!listed) refuse('session/not-found', `session "${idOf(address)}" not found`);
    const isChild = listed.origin === 'subagent';
    if (isChild && address.kind === 'session') refuse('session/agent-busy', 'a child needs its parent address');
    if (isChild && address.mode !== 'continuable') refuse('subagent/unauthorized', 'the mode does not match');
    const live = ctx.get('sessions').get(idOf(address));
    return (live ?? (await ctx.get('sessionPersistence').inspect(idOf(address)))).events;
  };
  const resolveAgent = (sessionId: string) =>
    real('sessions', 'models', { sessionId }).then(
      () => ({}),
      (error) => ({ error }),
    );
  ctx.provide('sessionController', { resolveAgent });
  const answers = new Map<string, (outcome: unknown) => void>();

  const methods = {
    'workspace/create': forward('workspace', 'create'),
    'session/create': forward('sessions', 'create'),
    'session/cancel': forward('sessions', 'cancel'),
    'session/fork': forward('sessions', 'fork'),
    'session/list': (args: Loose) => real('sessions', 'list', exactly(args, '_request')._request),
    'session/prompt': ({ request }: Loose) =>
      real('sessions', 'prompt', exactly(request, 'requestId', 'sessionId', 'mode', 'content')),
    'session/page': async ({ request: { address, throughSeq, beforeSeq } }: Loose) =>
      Number.isInteger(throughSeq)
        ? page(await eventsAt(address), throughSeq, beforeSeq)
        : refuse('gateway/bad-request', 'throughSeq must be an integer'),
    '$events/result'(args: Loose) {
      const { clientId, eventId, outcome } = exactly(args, 'clientId', 'eventId', 'outcome');
      answers.get(`${clientId} ${eventId}`)?.(exactly(outcome, 'kind', 'value').value);
    },
  };

  const streams = {
    $events(_args: Loose, push: Push) {
      const clientId = randomUUID();
      const ask = ({ agent, toolName }: Loose) =>
        new Promise((resolve) => {
          const eventId = randomUUID();
          answers.set(`${clientId} ${eventId}`, resolve);
          push({ type: 'waterfall', event: 'approval/request', eventId, agentId: agent.id, request: { toolName } });
        });
      const announce = ({ id }: Loose) => push({ type: 'emit', event: 'api-session/added', args: [{ sessionId: id }] });
      push({ type: 'ready', clientId, host: { home: '/' } });
      const stops = [
        ctx.on('approval/request', ask, { prepend: true, global: true }),
        ctx.on('session/created', announce, { global: true }),
      ];
      return () => stops.forEach((stop) => stop());
    },
    // As on the newest hosts, following does not wake a stored session.
    async 'session/follow'({ request: { address } }: Loose, push: Push) {
      const stored = await eventsAt(address);
      const events = ctx.get('sessions').get(idOf(address))?.events ?? stored;
      const cursor = events.length - 1;
      push({ type: 'snapshot', cursor, ...page(events, cursor) });
      const pass = ({ id }: Loose, event: object) => id === idOf(address) && push({ type: 'event', event });
      return ctx.on('session/event', pass, { global: true });
    },
  };
  return { methods, streams };
}
