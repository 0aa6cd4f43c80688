import { randomUUID } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { zstdCompressSync } from 'node:zlib';
import { sessionFolders } from '../../../sdk/session/location.ts';
import type { TestHost } from '../../harness/test-host.ts';
import type { TestSession } from '../../harness/test-session.ts';
import type { LoadedLog } from './load-log.ts';

interface WorkspaceContext {
  workspaceRegistry: { create(path: string): Promise<{ attachSession(id: string): Promise<void> }> };
}

function frameOf(rows: object[]): Buffer {
  return zstdCompressSync(rows.map((row) => `${JSON.stringify(row)}\n`).join(''));
}

/** Stores a copy of a log as a new session of the workspace, and has the host load it as it would after a restart. */
export async function installLog(host: TestHost, { header, events }: LoadedLog): Promise<TestSession> {
  const copy = { ...header, id: `session-${randomUUID()}`, cwd: host.workspace };
  const folder = join(host.dshHome, 'sessions', ...sessionFolders(copy));
  const name = header.version === 0 ? 'session' : `session.v${header.version}`;
  mkdirSync(folder, { recursive: true });
  // The host lists sessions by their first frame, which must hold the header alone.
  writeFileSync(join(folder, `${name}.jsonl.zstd`), Buffer.concat([frameOf([copy]), frameOf(events)]));

  // Outside a workspace, the composer would be read-only.
  await host.evaluate(async (ctx: WorkspaceContext, { id, cwd }: typeof copy) => {
    await (await ctx.workspaceRegistry.create(cwd)).attachSession(id);
  }, copy);
  const session = host.session(copy.id);
  await session.open();
  return session;
}
