import { join } from 'node:path';
import { startHost, type StartedHost } from 'dsh-plugin-kit/testing';

export const PLUGIN_DIR = join(import.meta.dirname, '../..');

/** A stopped host whose home has the packed plugin installed and one conversation. Products start from a copy. */
export interface Template {
  host: StartedHost;
  sessionId: string;
}

export async function createTemplate(): Promise<Template> {
  // It is a packaged DSH and so never fetches. Even so, it is not told of the real remote.
  const patch = [{ id: 'ui-adaptive-update', config: { remote: PLUGIN_DIR } }];
  const host = await startHost({ plugins: [PLUGIN_DIR], patch, timeoutMs: 120_000 });
  const session = await host.createSession();
  await session.prompt('Remember the number 42.');
  await host.stop();
  return { host, sessionId: session.id };
}
