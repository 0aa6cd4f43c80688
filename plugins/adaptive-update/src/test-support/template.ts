import { join } from 'node:path';
import { startHost, type StartedHost } from 'dsh-plugin-kit/testing';

const PLUGIN_DIR = join(import.meta.dirname, '../..');

/** A packaged DSH never fetches. Even so, no test's host is told of the real remote. */
export const LOCAL_REMOTE = [{ id: 'ui-adaptive-update', config: { remote: PLUGIN_DIR } }];

/** A stopped host whose home has the packed plugin installed and one conversation. Products start from a copy. */
export interface Template {
  host: StartedHost;
  sessionId: string;
}

export async function createTemplate(): Promise<Template> {
  const host = await startHost({ plugins: [PLUGIN_DIR], patch: LOCAL_REMOTE, timeoutMs: 120_000 });
  const session = await host.createSession();
  await session.prompt('Remember the number 42.');
  await host.stop();
  return { host, sessionId: session.id };
}
