import { toCurrentEvent } from '../contracts/current-event.ts';
import type { SessionEvent } from '../contracts/schemas/event.ts';
import type { SessionHeader } from '../contracts/schemas/header.ts';
import { type StoredHeader, toCurrentHeader } from './header.ts';
import { namingFile } from './log-fault.ts';
import { LogFile } from './log-file.ts';
import { unpack } from './packed-rows.ts';

/**
 * Streams a log's events in the terms of format 4, whatever its format. Packed rows and citation ranges are
 * expanded, and a torn tail is dropped as the host drops it. Damage to the file throws a `KitError`. The events are
 * not judged: use `checkSession` for that.
 *
 * @example
 * for await (const event of readSession('session.jsonl.zstd')) {
 *   if (event.type === 'turn/start') turns += 1;
 * }
 */
export async function* readSession(path: string): AsyncGenerator<SessionEvent> {
  const file = new LogFile(path);
  try {
    for await (const rows of file.batches()) {
      const { version } = file.header as StoredHeader;
      for (const { event, packed } of rows) {
        if (packed) yield* unpack(packed) as Iterable<SessionEvent>;
        else yield toCurrentEvent(event, version);
      }
    }
  } catch (thrown) {
    throw namingFile(thrown, path);
  }
}

/**
 * A log's header in the terms of format 4, without reading the rest. `version` tells the stored format.
 *
 * @example
 * const { id, cwd, version } = await readSessionHeader('session.jsonl.zstd');
 */
export async function readSessionHeader(path: string): Promise<SessionHeader> {
  const file = new LogFile(path);
  const batches = file.batches();
  try {
    await batches.next();
    return toCurrentHeader(file.header as StoredHeader);
  } catch (thrown) {
    throw namingFile(thrown, path);
  } finally {
    await batches.return(undefined);
  }
}
