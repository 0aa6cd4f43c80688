import type { PackedPlugin } from '../../sdk/tooling/packed-plugin.ts';
import { defaultHostFor } from '../hosts/select-host.ts';

/** The hosts to judge a plugin on. `undefined` stands for the runtime that DSH_TEST_RUNTIME_ROOT names. */
export function chooseHosts(plugin: PackedPlugin, named: string[] = []): (string | undefined)[] {
  if (named.length > 0) return [...new Set(named)];
  return [process.env.DSH_TEST_RUNTIME_ROOT ? undefined : defaultHostFor(plugin.manifest)];
}
