import { basename, dirname } from 'node:path';
import { messageOf } from '../../sdk/contracts/current-event.ts';
import { fieldsOf, itemsOf } from '../../sdk/contracts/json.ts';
import { priceMessage } from '../../sdk/contracts/rules/price.ts';
import type { SessionEvent } from '../../sdk/contracts/schemas/event.ts';
import { findSessionLogs } from '../../sdk/session/find-logs.ts';
import { LogFile } from '../../sdk/session/log-file.ts';
import { unpack } from '../../sdk/session/packed-rows.ts';
import type { TestHost } from '../harness/test-host.ts';
import { mapStrings, normalise } from './normalise.ts';
import type { ScenarioRecord } from './recording.ts';
import type { Observed } from './scenario.ts';

/** Anything longer is the host's prose for the model, which is no contract and differs by platform. */
const LONGEST_KEPT_TEXT = 160;

/** Chunks are unpacked, because the host packs them by write batch, and those depend on timing. */
async function readLog(host: TestHost, sessionId: string): Promise<unknown[]> {
  const path = (await findSessionLogs(host.dshHome)).find((log) => basename(dirname(log)) === sessionId);
  if (path === undefined) throw new Error(`The host stored no log file for session ${sessionId}.`);
  const file = new LogFile(path);
  const events: unknown[] = [];
  for await (const rows of file.batches()) {
    for (const { event, packed } of rows) events.push(...(packed ? unpack(packed) : [event]));
  }
  return [{ type: 'session', ...file.header }, ...events];
}

function isReadTool(tool: unknown): boolean {
  const { name } = fieldsOf(fieldsOf(tool).function ?? tool);
  return name === 'read';
}

/** One definition shows how they are all sent. The full list is most of a log, and differs by platform. */
function keepOneTool(key: string, value: unknown): unknown {
  return key === 'tools' && Array.isArray(value) ? value.filter(isReadTool) : value;
}

/** The host's price for a summary counts the scratch path, so it is worked out again from the text that is stored. */
function repriceSummaries([_header, ...rows]: unknown[] = []): void {
  const events = rows as SessionEvent[];
  const priceOf = (seq: unknown): number => priceMessage(messageOf(events[Number(seq)] as SessionEvent)?.content);
  for (const summary of events.filter(({ type }) => type === 'compaction/summary')) {
    const data = fieldsOf(summary.data);
    data.shadowedTokenCount = itemsOf(data.shadowedSeqs).reduce<number>((sum, seq) => sum + priceOf(seq), 0);
  }
}

/** Reads back what a scenario left on the host, in a form that is the same on every run. */
export async function capture(host: TestHost, { session, requests, facts }: Observed): Promise<ScenarioRecord> {
  await host.settle();
  const record: ScenarioRecord = {
    log: session && (await readLog(host, session.id)),
    views: (await session?.history())?.flatMap(({ view }) => view ?? []),
    requests: requests?.map(({ body }) => body),
    facts,
  };
  const replace = { [host.workspace]: '/workspace', [dirname(host.dshHome)]: '/scratch' };
  const normalised = normalise(JSON.parse(JSON.stringify(record, keepOneTool)), { replace });
  const shorten = (text: string): string => (text.length > LONGEST_KEPT_TEXT ? '(long text)' : text);
  const stored = mapStrings(normalised, shorten) as ScenarioRecord;
  repriceSummaries(stored.log);
  return stored;
}
