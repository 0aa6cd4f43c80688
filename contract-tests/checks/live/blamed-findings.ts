import { checkSession, findSessionLogs, readSession, type SessionFinding } from '../../../sdk/session/index.ts';
import type { TestHost } from '../../harness/test-host.ts';

/** What a session rule found in an event of the plugin's making. */
export type BlamedFinding = SessionFinding & { site: string | undefined };

/** The host appends these for a plugin, from a hook's return value, its queue or a tool's result. */
const RELAYED_TYPES = new Set(['user/message', 'tool/result', 'agent/inbox/spliced']);

async function seqsOfRelayedEvents(path: string): Promise<Set<number>> {
  const seqs = new Set<number>();
  try {
    for await (const { type, seq } of readSession(path)) if (RELAYED_TYPES.has(type)) seqs.add(seq);
  } catch {
    // The rules have reported why the log cannot be read further.
  }
  return seqs;
}

async function blameInLog(host: TestHost, path: string, sessionIds: string[]): Promise<BlamedFinding[] | undefined> {
  const { id, findings } = await checkSession(path);
  if (id === null || !sessionIds.includes(id)) return undefined;
  if (findings.length === 0) return [];
  const relayed = await seqsOfRelayedEvents(path);
  const sites = new Map(
    host.journal.writes.filter((write) => write.sessionId === id).map(({ seq, site }) => [seq, site]),
  );
  // The rest is the host's own: 0.1.0-rc.8 itself writes subagent records that the next format refuses.
  return findings
    .filter(({ seq }) => seq !== undefined && (sites.has(seq) || relayed.has(seq)))
    .map((finding) => ({ ...finding, site: sites.get(finding.seq ?? -1) }));
}

/** Runs the session rules over the stored logs. Gives the first finding of each rule, or undefined with no logs. */
export async function blameStoredEvents(host: TestHost, sessionIds: string[]): Promise<BlamedFinding[] | undefined> {
  const logs = await findSessionLogs(host.dshHome);
  const judged = (await Promise.all(logs.map((path) => blameInLog(host, path, sessionIds)))).filter(
    (found) => found !== undefined,
  );
  if (judged.length === 0) return undefined;
  const kindOf = ({ rule, refusedBy }: BlamedFinding): string => `${rule} ${refusedBy}`;
  return judged
    .flat()
    .filter((finding, index, all) => all.findIndex((other) => kindOf(other) === kindOf(finding)) === index);
}
