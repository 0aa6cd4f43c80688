import { cpSync, existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { KitError } from '../../../sdk/contracts/kit-error.ts';
import { checkSession } from '../../../sdk/session/check-session.ts';
import type { TestHost } from '../../harness/test-host.ts';
import type { TestSession } from '../../harness/test-session.ts';
import { installLog } from './install-log.ts';
import { type LoadedLog, loadLog } from './load-log.ts';
import type { SeedContext } from './seed.ts';

const ATTACHMENT = /"attachmentId":"sha256:([\da-f]{64})"/g;

function hostFormat(host: TestHost): Promise<number> {
  return host.evaluate(async (_ctx, _argument, importFromHost) => {
    const sessions = await importFromHost<{ SESSION_FORMAT_VERSION: number }>('@deepseek-ai/dsh-session');
    return sessions.SESSION_FORMAT_VERSION;
  });
}

async function requireLoadable(host: TestHost, path: string): Promise<void> {
  const { format, findings } = await checkSession(path);
  const refusal = findings.find(({ severity, refusedBy }) => severity === 'error' && (refusedBy ?? 'host') === 'host');
  if (refusal) throw new KitError('usage', `No host would load ${path}. ${refusal.message}`, refusal.fix);
  const newest = await hostFormat(host);
  if (format === null || format <= newest) return;
  const message = `${path} is in session format ${format}, and DSH ${host.runtime.version} reads up to ${newest}.`;
  throw new KitError('usage', message, 'Record the log on this host or an older one.');
}

/** Images are stored beside the logs, in the DSH home. Returns whether the log refers to any. */
function copyImages(host: TestHost, path: string, { events }: LoadedLog): boolean {
  const hashes = Array.from(JSON.stringify(events).matchAll(ATTACHMENT), ([, hash = '']) => hash);
  for (const hash of new Set(hashes)) {
    const object = join('attachments', 'v1', 'objects', hash.slice(0, 2), hash);
    const [from, to] = [resolve(dirname(path), '../../..', object), join(host.dshHome, object)];
    if (existsSync(from) && !existsSync(to)) cpSync(from, to);
  }
  return hashes.length > 0;
}

export async function seedFromLog({ host, allowImages }: SeedContext, path: string): Promise<TestSession> {
  await requireLoadable(host, path);
  const log = await loadLog(path);
  if (copyImages(host, path, log)) await allowImages();
  return installLog(host, log);
}
