import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { errorMessage } from '../contracts/error-message.ts';
import { KitError } from '../contracts/kit-error.ts';

/**
 * Writes a file so that a watching host or a parallel run never reads half of it.
 * Not with `atomically`: importing that raises every SIGINT again, which would cut the kit's cleanup short.
 */
export function writeWhole(path: string, contents: string | Uint8Array): void {
  // npm's rules leave out names that start with "._", so a parallel pack never lists this one.
  const temporary = join(dirname(path), `._${randomUUID()}`);
  try {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(temporary, contents);
    renameSync(temporary, path);
  } catch (cause) {
    if (existsSync(temporary)) rmSync(temporary);
    const fix = 'Choose a folder that you can write to, on a disk with free space.';
    throw new KitError('environment', `Cannot write ${path}: ${errorMessage(cause)}`, fix, { cause });
  }
}
