import { KitError } from '../../sdk/contracts/kit-error.ts';
import type { PackedPlugin } from '../../sdk/tooling/packed-plugin.ts';

/** Reads the plugins named with `--with`. A broken one says nothing about the plugin under test, so it is not exit 1. */
export async function readCompanions(
  specs: string[] | undefined,
  read: (spec: string) => Promise<PackedPlugin>,
): Promise<PackedPlugin[]> {
  const companions: PackedPlugin[] = [];
  for (const spec of specs ?? []) {
    try {
      companions.push(await read(spec));
    } catch (thrown) {
      if (!(thrown instanceof KitError && thrown.blame === 'plugin')) throw thrown;
      throw new KitError('usage', `--with ${spec}: ${thrown.message}`, thrown.fix, { cause: thrown });
    }
  }
  return companions;
}
