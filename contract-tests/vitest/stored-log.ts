import { basename, dirname } from 'node:path';
import { findSessionLogs } from '../../sdk/session/find-logs.ts';
import { sessionFolders } from '../../sdk/session/location.ts';
import type { TestHost } from '../harness/test-host.ts';

/** The path of a session's log, with everything so far written to it. */
export async function storedLogOf(host: TestHost, id: string): Promise<string> {
  if (host.isRunning) await host.settle();
  const [, folder] = sessionFolders({ id });
  const log = (await findSessionLogs(host.dshHome)).find((path) => basename(dirname(path)) === folder);
  if (log === undefined) throw new Error(`The host has stored no session ${id}. It stores one at its first prompt.`);
  return log;
}
