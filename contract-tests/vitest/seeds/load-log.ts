import type { StoredEvent } from '../../../sdk/contracts/current-event.ts';
import type { StoredHeader } from '../../../sdk/session/header.ts';
import { LogFile } from '../../../sdk/session/log-file.ts';
import { unpack } from '../../../sdk/session/packed-rows.ts';

/** A whole log, in the spelling of its own format. */
export interface LoadedLog {
  header: StoredHeader;
  events: StoredEvent[];
}

export async function loadLog(path: string): Promise<LoadedLog> {
  const file = new LogFile(path);
  const events: StoredEvent[] = [];
  for await (const rows of file.batches()) {
    for (const { event, packed } of rows) for (const one of packed ? unpack(packed) : [event]) events.push(one);
  }
  return { header: file.header as StoredHeader, events };
}
