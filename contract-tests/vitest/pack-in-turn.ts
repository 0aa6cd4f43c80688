import { createHash } from 'node:crypto';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { lock } from 'proper-lockfile';
import { cachePath } from '../../sdk/tooling/kit-paths.ts';
import type { PackedPlugin } from '../../sdk/tooling/packed-plugin.ts';
import { resolvePlugin } from '../../sdk/tooling/resolve-plugin.ts';

const WAITING = { retries: 3000, factor: 1, minTimeout: 100 };

/** Packs a plugin, one worker at a time: its own build script may empty the folder that another is reading. */
export async function packInTurn(spec: string, scratchDir: string): Promise<PackedPlugin> {
  const folder = cachePath('locks');
  mkdirSync(folder, { recursive: true });
  const name = createHash('sha256').update(spec).digest('hex');
  const unlock = await lock(join(folder, name), { realpath: false, retries: WAITING, onCompromised: () => {} });
  try {
    return await resolvePlugin(spec, scratchDir);
  } finally {
    // Unlocking fails only if the lock was already lost.
    await unlock().catch(() => {});
  }
}
