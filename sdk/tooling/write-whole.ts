import { mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { writeFileSync } from 'atomically';
import { errorMessage } from '../contracts/error-message.ts';
import { KitError } from '../contracts/kit-error.ts';

/** Writes a file so that a watching host or a parallel run never reads half of it. */
export function writeWhole(path: string, contents: string | Uint8Array): void {
  try {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, contents, { fsync: false });
  } catch (cause) {
    const fix = 'Choose a folder that you can write to, on a disk with free space.';
    throw new KitError('environment', `Cannot write ${path}: ${errorMessage(cause)}`, fix, { cause });
  }
}
