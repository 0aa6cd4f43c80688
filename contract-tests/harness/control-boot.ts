import { existsSync, readFileSync } from 'node:fs';
import { writeWhole } from '../../sdk/tooling/write-whole.ts';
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
  const { runControl } = await import('./run-control.ts');
  const record = await runControl(runtime);
  writeWhole(path, JSON.stringify(record));
  return record;
}
