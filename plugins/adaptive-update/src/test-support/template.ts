import { join } from 'node:path';
import { startHost, type StartedHost } from 'dsh-plugin-kit/testing';

export const PLUGIN_DIR = join(import.meta.dirname, '../..');

/** A stopped host whose home has the packed plugin installed and one conversation. Products start from a copy. */
export interface Template {
  host: StartedHost;
  sessionId: string;
}

export async function createTemplate(): Promise<Template> {
  const host = await startHost({ plugins: [PLUGIN_DIR], timeoutMs: 120_000 });
  const session = await host.createSession();
  await session.prompt('Remember the number 42.');
  await host.stop();
  return { host, sessionId: session.id };
}
