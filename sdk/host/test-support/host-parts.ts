import { createRequire } from 'node:module';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { onTestFinished, vi } from 'vitest';
import { resolveHost } from '../../../contract-tests/hosts/resolve-host.ts';

const runtime = await resolveHost('0.1.0-rc.8');

/** The entry file of one of the real host's packages. */
export function hostPartPath(name) {
  return createRequire(join(runtime.packageDir, 'package.json')).resolve(`@deepseek-ai/${name}`);
}

export function importHostPart(name) {
  return import(pathToFileURL(hostPartPath(name)).href);
}

/** A root context of the host's own Cordis, in this process, until the test ends. */
export async function cordisRoot() {
  const { Context } = await importHostPart('cordis');
  const root = new Context();
  onTestFinished(() => root.fiber.dispose());
  return root;
}

/** The faults that the SDK reports during this test. */
export function collectFaults() {
  const faults = [];
  const spy = vi.spyOn(process, 'emitWarning').mockImplementation((warning) => void faults.push(warning));
  onTestFinished(() => spy.mockRestore());
  return faults;
}

/** Fakes only the timers that bound our waits, so that sockets keep working. */
export function fakeTimeouts() {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => void vi.useRealTimers());
}
