import { kitPath } from '../../../../sdk/tooling/kit-paths.ts';
import type { PackedPlugin } from '../../../../sdk/tooling/packed-plugin.ts';
import { resolvePlugin } from '../../../../sdk/tooling/resolve-plugin.ts';
import { createScratch } from '../../../../sdk/tooling/scratch.ts';

/** Packs a folder of this repository, building it first if the kit builds it. */
export async function packFolder(...segments: string[]): Promise<PackedPlugin> {
  using scratch = createScratch('static-test');
  return await resolvePlugin(kitPath(...segments), scratch.path, { runScripts: false });
}
