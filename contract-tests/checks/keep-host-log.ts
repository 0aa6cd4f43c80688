import { readdirSync, rmSync } from 'node:fs';
import { cachePath } from '../../sdk/tooling/kit-paths.ts';
import { writeWhole } from '../../sdk/tooling/write-whole.ts';

const KEPT_LOGS = 50;

/** Saves the log of a failed run in the cache, drops the oldest, and returns its path. */
export function keepHostLog(pluginName: string, host: string, transcript: string): string {
  const name = `${new Date().toISOString()}-${process.pid}-${pluginName.slice(0, 80)}-${host}`.replaceAll(
    /[^\w.-]/g,
    '-',
  );
  const path = cachePath('logs', `${name}.log`);
  writeWhole(path, transcript.trimStart());
  for (const old of readdirSync(cachePath('logs')).toSorted().slice(0, -KEPT_LOGS)) {
    rmSync(cachePath('logs', old), { force: true });
  }
  return path;
}
