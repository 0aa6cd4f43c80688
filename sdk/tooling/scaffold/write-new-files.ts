import { lstatSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { errorMessage } from '../../contracts/error-message.ts';
import { KitError } from '../../contracts/kit-error.ts';

/** Writes every file or none, and replaces nothing. */
export function writeNewFiles(dir: string, files: ReadonlyMap<string, string | Uint8Array>): void {
  const written: string[] = [];
  try {
    const taken = [...files.keys()].filter((path) => lstatSync(join(dir, path), { throwIfNoEntry: false }));
    if (taken.length > 0) {
      const fix = 'Name a new folder. To add tests to a plugin that exists, run "dsh-kit init".';
      throw new KitError('usage', `Nothing was written, because ${dir} already has ${taken.join(', ')}.`, fix);
    }
    for (const [relativePath, contents] of files) {
      const path = join(dir, relativePath);
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, contents, { flag: 'wx' });
      written.push(path);
    }
  } catch (cause) {
    if (cause instanceof KitError) throw cause;
    for (const path of written) rmSync(path);
    const fix = 'Name a folder that you can write to.';
    throw new KitError('usage', `Cannot write in ${dir}: ${errorMessage(cause)}`, fix, { cause });
  }
}
