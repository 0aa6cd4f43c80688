// What "ready" means, judged from inside the process that was launched.
import { statSync } from 'node:fs';
import { get } from 'node:http';
import { finished } from 'node:stream/promises';
import { listSome } from '../state/cause.ts';
import { type Dsh, required } from './dsh.ts';

const FIBER_ACTIVE = 2;
const SAMPLE_SIZE = 3;

/** Newer hosts only warn about a plugin that failed, so a finished boot alone proves little. */
export async function inactivePlugins(dsh: Dsh): Promise<string[]> {
  const loader = required(dsh, 'loader');
  await loader.await();
  const inactive = [...loader.entries()].filter(({ disabled, fiber }) => !disabled && fiber?.state !== FIBER_ACTIVE);
  return inactive.map(({ options }) => options.name);
}

/** The newest conversations that load. One that is broken already must not block every update. */
export async function sampleSessions(dsh: Dsh): Promise<string[]> {
  const persistence = required(dsh, 'sessionPersistence');
  const newest = (await persistence.list()).toSorted((left, right) => right.createdAt - left.createdAt);
  const ids = newest.slice(0, SAMPLE_SIZE).map(({ id }) => id);
  const results = await Promise.allSettled(ids.map((id) => persistence.inspect(id)));
  return ids.filter((_, index) => results[index]?.status === 'fulfilled');
}

/** DSH has listed them all while booting, which takes seconds in a large home, so that is not done again. */
export async function assertSessionsLoad(dsh: Dsh, ids: string[]): Promise<void> {
  const persistence = required(dsh, 'sessionPersistence');
  for (const id of ids) {
    await persistence.inspect(id).catch((error: Error) => {
      throw new Error(`The conversation ${id} no longer loads: ${error.message}`);
    });
  }
}

function fetchOwn(port: number, path: string): Promise<{ status?: number; type?: string }> {
  return new Promise((resolve, reject) => {
    get({ host: '127.0.0.1', port, path, agent: false }, (response) => {
      const answer = { status: response.statusCode, type: response.headers['content-type'] };
      finished(response.resume()).then(() => resolve(answer), reject);
    }).on('error', reject);
  });
}

/** An unknown path answers 200 with the page, so the type tells whether a bundle is there. */
export async function assertClientServed(dsh: Dsh): Promise<void> {
  const { port } = required(dsh, 'webServer');
  const modules = required(dsh, 'clientModules');
  const page = await fetchOwn(port, '/');
  // Newer hosts want a browser's cookie. There, the bundles are looked for on disk.
  const needsLogin = page.status === 401;
  if (!needsLogin && (page.status !== 200 || !page.type?.includes('html'))) {
    throw new Error(`The page answers ${page.status}.`);
  }

  const missing: string[] = [];
  for (const { id, url } of modules.graph().entries) {
    const isThere = needsLogin
      ? statSync(modules.clientPath(id) ?? '', { throwIfNoEntry: false })?.isFile()
      : await fetchOwn(port, url).then(({ status, type }) => status === 200 && type?.includes('javascript'));
    if (!isThere) missing.push(id);
  }
  if (missing.length > 0) throw new Error(`No client bundle is served for ${listSome(missing)}.`);
}
