import { readFileSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { errorMessage } from '../contracts/error-message.ts';
import { KitError } from '../contracts/kit-error.ts';
import { type Manifest, objectField, stringField } from './manifest.ts';
import type { PackageContents } from './package-contents.ts';
import { limitPackage } from './package-limits.ts';

/** Takes the part of an Arborist node that is read for a package with no bundled dependencies. */
type Packlist = (tree: { path: string; package: object; isProjectRoot: true }) => Promise<string[]>;

// Required, not imported: it is CommonJS and has no types.
const packlist = createRequire(import.meta.url)('npm-packlist') as Packlist;

async function listFiles(dir: string, manifest: Manifest): Promise<string[]> {
  const bin = stringField(manifest, 'bin');
  const rules = {
    files: Array.isArray(manifest.files) ? manifest.files.filter((entry) => typeof entry === 'string') : undefined,
    main: stringField(manifest, 'main'),
    browser: stringField(manifest, 'browser'),
    bin: bin === undefined ? objectField(manifest, 'bin') : { bin },
  };
  const paths = await packlist({ path: dir, package: rules, isProjectRoot: true });
  // The walker writes "./" before a name that starts with "@".
  return paths.map((path) => path.replace(/^\.\//, ''));
}

/** Reads the files that `npm pack` would take from a folder, without running anything. */
export async function readFolder(dir: string, manifest: Manifest): Promise<PackageContents> {
  const contents: PackageContents = { files: new Map(), executables: new Set() };
  const count = limitPackage(dir);
  try {
    const paths = await listFiles(dir, manifest);
    for (const path of paths) {
      const { size, mode } = statSync(join(dir, path));
      count(size);
      if (mode & 0o111) contents.executables.add(path);
    }
    for (const path of paths) contents.files.set(path, readFileSync(join(dir, path)));
  } catch (cause) {
    if (cause instanceof KitError) throw cause;
    const fix = 'Make the file readable, or leave it out of "files" in package.json.';
    throw new KitError('environment', `Cannot read ${dir}: ${errorMessage(cause)}`, fix, { cause });
  }
  return contents;
}
