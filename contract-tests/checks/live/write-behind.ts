import type { TestHost } from '../../harness/test-host.ts';

/** Where the plugin wrote the event that a host error names or, if it names none, last wrote to that session. */
export function writeBehind(host: TestHost, sessionId: string, error: string): string | undefined {
  const writes = host.journal.writes.filter((write) => write.sessionId === sessionId);
  const seq = Number(/\bseq (\d+)/.exec(error)?.[1]);
  return (writes.find((write) => write.seq === seq) ?? writes.at(-1))?.site;
}
