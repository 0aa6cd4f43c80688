import { checkSession, type SessionFinding } from '../../../sdk/session/index.ts';
import type { TestSession } from '../../harness/test-session.ts';
import { storedLogOf } from '../stored-log.ts';
import { borrowedHost } from '../worker-host.ts';
import type { Verdict } from './matcher.ts';

function describe({ rule, seq, message, fix }: SessionFinding): string {
  return `- ${rule}${seq === undefined ? '' : ` at seq ${seq}`}: ${message}\n  Fix: ${fix}`;
}

export async function toBeValidSession(session: TestSession | string): Promise<Verdict> {
  const path =
    typeof session === 'string' ? session : await storedLogOf(borrowedHost('toBeValidSession').host, session.id);
  const { findings } = await checkSession(path);
  // What only the next host refuses is a warning for a user who reads a log, and a fault in the plugin that wrote it.
  const faults = findings.filter(({ severity, refusedBy }) => severity === 'error' || refusedBy !== undefined);
  if (faults.length === 0) return { pass: true, message: () => 'The session is valid, and should not be.' };
  return { pass: false, message: () => ['The session is not valid:', ...faults.map(describe)].join('\n') };
}
