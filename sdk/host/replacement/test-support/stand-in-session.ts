// A stand-in for `@deepseek-ai/dsh-session` in formats 2 to 4, which no installable host writes. It follows
// packages/core/session/src/surface.ts@eb0a43c (replace operations, the system head) and index.ts@143fabb (batches).

type Intent = { surfaceOp?: any; sourceEventSeqs?: number[] };
export type StandInEvent = Intent & { type: string; seq: number; time: number; data: any };

function nextSurface(format: number, log: StandInEvent[], nodes: number[], event: StandInEvent): number[] {
  const { surfaceOp: op, sourceEventSeqs: cited = [], seq } = event;
  if (event.seq !== log.length) throw new Error(`seq ${seq} is not contiguous`);
  if (op === undefined) return nodes;
  if (op === 'append') return [...nodes, seq];

  const keys = format < 3 ? ['start', 'end'] : ['startSeq', 'endSeq'];
  if (Object.keys(op).join() !== ['op', ...keys].join()) throw new Error('invalid replace surfaceOp');
  const [start, end] = keys.map((key) => nodes.indexOf(op[key])) as [number, number];
  if (start === -1 || end < start) throw new Error('surface replace: seq not found in surface');
  if (start === 0 && log[nodes[0]!]!.type === 'system/message') throw new Error('surface replace: system head');
  if (nodes.slice(start, end + 1).some((node) => !cited.includes(node)) || cited.some((node) => node >= seq)) {
    throw new Error('surface replace: sourceEventSeqs must include every shadowed surface node');
  }
  return nodes.toSpliced(start, end - start + 1, seq);
}

export function standInSessionPackage(format: number, hasBatchAppend: boolean) {
  class Session {
    readonly header;
    readonly inheritedEventCount = 0;
    /** The number of events in each call of `append`. */
    readonly appends: number[] = [];
    surface = { nodes: [] as number[] };
    #log: StandInEvent[] = [];

    constructor(id: string) {
      this.header = { version: format, id, createdAt: 0, cwd: '/project', isSeeded: false, delegationDepth: 0 };
    }

    static create(id: string, seed: StandInEvent[] = []) {
      const session = new Session(id);
      session.#commit(seed);
      return session;
    }

    get seq() {
      return this.#log.length;
    }

    snapshotEvents(fromSeq = 0) {
      return this.#log.slice(fromSeq);
    }

    requestHeader() {
      return this.#log.findLast(({ type }) => type === 'request/header')?.data.header;
    }

    append(type: string | [string, unknown, Intent][], data?: unknown, intent?: Intent) {
      if (typeof type !== 'string' && !hasBatchAppend) throw new Error('carries non-JSON-serializable data');
      const inputs = typeof type === 'string' ? [[type, data, intent] as const] : type;
      const events = inputs.map(([type, data, intent], index) => ({
        type,
        seq: this.seq + index,
        time: 1,
        data,
        ...intent,
      }));
      this.#commit(events);
      this.appends.push(events.length);
      return typeof type === 'string' ? events[0] : events;
    }

    #commit(events: StandInEvent[]) {
      const log = [...this.#log];
      let { nodes } = this.surface;
      for (const event of events) {
        nodes = nextSurface(format, log, nodes, event);
        log.push(structuredClone(event));
      }
      this.#log = log;
      this.surface = { nodes };
    }
  }

  class SessionStore {
    readonly live = new Map<string, Session>();
    flushedSeq = 0;

    get(id: string) {
      return this.live.get(id);
    }

    flush(session: Session) {
      this.flushedSeq = session.seq;
      return Promise.resolve(true);
    }
  }

  const KNOWN_SESSION_EVENT_TYPES = new Set(
    `agent/inbox/spliced turn/start turn/end step/start step/end request/header compaction/prune tool/call tool/result
    user/message assistant/message system/message developer/message`.split(/\s+/),
  );
  return { SESSION_FORMAT_VERSION: format, KNOWN_SESSION_EVENT_TYPES, Session, SessionStore };
}

export type StandInSession = InstanceType<ReturnType<typeof standInSessionPackage>['Session']>;
