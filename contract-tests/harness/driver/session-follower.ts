import { unpack, type PackedRow } from '../../../sdk/session/packed-rows.ts';
import { HostRefusal } from '../host-failure.ts';
import { PAGE_MESSAGES, type DriverListener, type HistoryEntry, type LoggedEvent } from './host-driver.ts';
import type { StreamMux } from './stream-mux.ts';

/** 0.1.2 packs runs of chunks, as its log does. */
type HistoryRecord = { type: 'event' | 'chunks'; event: LoggedEvent };

interface Page {
  records: HistoryRecord[];
  hasMore: boolean;
}

type Snapshot = Page & { type: 'snapshot'; cursor: number };

type Call = <Value>(method: string, request: object) => Promise<Value>;

/** A subagent's session is reached through its parent and its mode, which no list states. */
const CHILD_MODES = ['one-shot', 'continuable'];

function entriesOf({ type, event }: HistoryRecord): HistoryEntry[] {
  if (type === 'event') return [{ event }];
  const row = { type: event.type.replace('chunkrow/', ''), seq0: event.seq, time0: event.time, data: event.data };
  return Array.from(unpack(row as PackedRow), (member) => ({ event: member as LoggedEvent }));
}

/** From 0.1.2 a host sends the events of only those sessions that a client follows. */
export class SessionFollower {
  readonly #mux: StreamMux;
  readonly #call: Call;
  readonly #listener: DriverListener;
  readonly #connectedAt = Date.now();
  readonly #followed = new Map<string, Promise<unknown>>();

  constructor(mux: StreamMux, call: Call, listener: DriverListener) {
    this.#mux = mux;
    this.#call = call;
    this.#listener = listener;
  }

  /** Resolves once the listener is sure to get the session's events. Calling it again does nothing more. */
  follow(sessionId: string): Promise<unknown> {
    const deliver = (item: Snapshot | HistoryRecord): void => {
      const entries = item.type === 'snapshot' ? this.#missedEntries(item) : entriesOf(item);
      for (const entry of entries) this.#listener.onEvent(sessionId, entry);
    };
    const following =
      this.#followed.get(sessionId) ??
      this.#open(sessionId, deliver).catch((thrown: unknown) => {
        this.#followed.delete(sessionId);
        throw thrown;
      });
    this.#followed.set(sessionId, following);
    return following;
  }

  async history(sessionId: string): Promise<HistoryEntry[]> {
    const { address, snapshot } = await this.#open(sessionId);
    const pages: Page[] = [snapshot];
    while (pages[0]?.hasMore) {
      const cut = { throughSeq: snapshot.cursor, beforeSeq: pages[0].records[0]?.event.seq };
      pages.unshift(await this.#call<Page>('session/page', { address, ...cut, maxMessages: PAGE_MESSAGES }));
    }
    return pages.flatMap(({ records }) => records.flatMap(entriesOf));
  }

  /** A plugin can start a turn before the session is followed. What a fork inherited, or an earlier host wrote, is old. */
  #missedEntries({ records }: Snapshot): HistoryEntry[] {
    const entries = records.flatMap(entriesOf);
    const own = entries.slice(entries.findLastIndex(({ event }) => event.type === 'session/end-seed') + 1);
    return own.filter(({ event }) => event.time >= this.#connectedAt);
  }

  async #open(
    sessionId: string,
    onItem?: (item: Snapshot | HistoryRecord) => void,
  ): Promise<{ address: object; snapshot: Snapshot }> {
    const openAt = async (address: object): Promise<{ address: object; snapshot: Snapshot }> => {
      const request = { address, maxMessages: PAGE_MESSAGES };
      return {
        address,
        snapshot: await this.#mux.open<Snapshot>('session/follow', { request }, onItem),
      };
    };
    try {
      return await openAt({ kind: 'session', sessionId });
    } catch (thrown) {
      const parentSessionId = thrown instanceof HostRefusal ? await this.#parentOf(sessionId) : undefined;
      if (parentSessionId === undefined) throw thrown;
      const child = { kind: 'subagent', parentSessionId, childSessionId: sessionId };
      const attempts = CHILD_MODES.map((mode) => openAt({ ...child, mode }));
      return Promise.any(attempts).catch((all: AggregateError) => Promise.reject(all.errors[0]));
    }
  }

  async #parentOf(childId: string): Promise<string | undefined> {
    type Listed = { sessionId: string; origin?: string; parentSessionId?: string };
    const { items } = await this.#call<{ items: Listed[] }>('session/list', {});
    return items.find(({ sessionId, origin }) => sessionId === childId && origin === 'subagent')?.parentSessionId;
  }
}
