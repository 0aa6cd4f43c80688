import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

/** The script of the kit's own pnpm, to run with `process.execPath`. */
export function pnpmCli(): string {
  return join(dirname(createRequire(import.meta.url).resolve('pnpm')), 'bin', 'pnpm.mjs');
}
