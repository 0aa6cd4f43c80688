import { errorMessage } from '../../../../sdk/contracts/error-message.ts';
import type { HistoryEntry } from '../../../harness/driver/host-driver.ts';
import { HostFailure, HostRefusal } from '../../../harness/host-failure.ts';
import { measureSession } from '../../../harness/session-meter.ts';
import type { TestHost } from '../../../harness/test-host.ts';
import type { Turn } from '../../../harness/turn.ts';

/** How one session fared on a host without the plugin. A step that was not reached has no value. */
export interface Reload {
  sessionId: string;
  history: Attempt<HistoryEntry[]>;
  meter?: Attempt<number>;
  turn?: Attempt<Turn>;
}

export type Attempt<Value> = { value: Value; error?: undefined } | { value?: undefined; error: string };

async function attempt<Value>(work: Promise<Value>): Promise<Attempt<Value>> {
  try {
    return { value: await work };
  } catch (thrown) {
    if (thrown instanceof HostRefusal || thrown instanceof HostFailure) return { error: errorMessage(thrown) };
    throw thrown;
  }
}

async function reloadSession(host: TestHost, sessionId: string): Promise<Reload> {
  const session = host.session(sessionId);
  const history = await attempt(session.history());
  if (history.error !== undefined) return { sessionId, history };
  const resumed = await attempt(session.open());
  if (resumed.error !== undefined) return { sessionId, history, turn: resumed };
  const meter = await attempt(measureSession(host, session));
  return { sessionId, history, meter, turn: await attempt(session.prompt('Are you still there?')) };
}

/** Reads, meters and prompts each stored session that a user could open. */
export async function reloadSessions(host: TestHost, sessionIds: string[]): Promise<Reload[]> {
  const listed = await attempt(host.listSessions());
  if (listed.error !== undefined) return sessionIds.map((sessionId) => ({ sessionId, history: listed }));
  // A host that crashed may never have stored a session. Children are covered by the rules over their logs.
  const stored = listed.value.filter(({ sessionId, isChild }) => !isChild && sessionIds.includes(sessionId));
  return Promise.all(stored.map(({ sessionId }) => reloadSession(host, sessionId)));
}
