import { existsSync } from 'node:fs';
import { KitError } from '../../sdk/contracts/kit-error.ts';
import type { HostSettings } from './host-setup.ts';

/** A host that misses its patch file does not boot, which would be blamed on the plugin. */
export function requirePatchFile({ patch }: HostSettings): void {
  if (typeof patch !== 'string' || existsSync(patch)) return;
  throw new KitError('usage', `The patch file ${patch} does not exist.`, 'Name a YAML list of loader patches.');
}
