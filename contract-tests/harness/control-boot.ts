import { existsSync, readFileSync } from 'node:fs';
import type { HostRuntime } from '../hosts/host-runtime.ts';
import type { ControlRecord } from './control-record.ts';
import { hostStatePath } from './host-setup.ts';

/**
 * Proves that a host works with no plugin, once per host. Only a success is cached: a failure may be the machine's.
 * Throws a KitError that blames the host.
 */
export async function ensureControlBoot(runtime: HostRuntime): Promise<ControlRecord> {
  const path = hostStatePath(runtime, 'control.json');
  if (existsSync(path)) return JSON.parse(readFileSync(path, 'utf8')) as ControlRecord;
  const [{ runControl }, { writeFile }] = await Promise.all([import('./run-control.ts'), import('atomically')]);
  const record = await runControl(runtime);
  await writeFile(path, JSON.stringify(record));
  return record;
}
