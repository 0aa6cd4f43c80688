import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { type Manifest, objectField, readManifest, stringField } from '../../../sdk/tooling/manifest.ts';
import { cliPackage } from '../../hosts/part-names.ts';
import { parseSource, type SourceFile } from '../code/source-file.ts';
import { mappedTarget } from '../package-maps.ts';
import { splitSpecifier } from '../specifier.ts';

export interface InstalledPackage {
  dir: string;
  manifest: Manifest;
}

function locate(name: string, from: string): string | undefined {
  const folders = createRequire(join(from, 'package.json')).resolve.paths(name) ?? [];
  const dir = folders.map((folder) => join(folder, name)).find((path) => existsSync(join(path, 'package.json')));
  return dir && realpathSync(dir);
}

/** The packages of an installed host, and their files. */
export class HostPackages {
  /** What the host links for its plugins to import: everything it reaches through dependencies and peers. */
  readonly all = new Map<string, InstalledPackage>();
  readonly #files = new Map<string, SourceFile>();

  constructor(packageDir: string) {
    this.#add(packageDir, cliPackage);
    for (const { dir, manifest } of this.all.values()) {
      const names = ['dependencies', 'peerDependencies'].flatMap((field) => Object.keys(objectField(manifest, field)));
      for (const name of names) {
        const found = this.all.has(name) ? undefined : locate(name, dir);
        if (found) this.#add(found, name);
      }
    }
  }

  #add(dir: string, name: string): void {
    this.all.set(name, { dir, manifest: readManifest(dir) });
  }

  read(path: string): SourceFile {
    const link = (specifier: string): SourceFile | undefined =>
      specifier.startsWith('.') ? this.#readScript(join(dirname(path), specifier)) : this.open(specifier);
    const file = this.#files.get(path) ?? parseSource(path, readFileSync(path, 'utf8'), link);
    this.#files.set(path, file);
    return file;
  }

  /** The script that a specifier gives. */
  open(specifier: string): SourceFile | undefined {
    const { name, subpath } = splitSpecifier(specifier);
    const found = this.all.get(name);
    if (!found) return undefined;
    const target = mappedTarget(found.manifest, subpath) ?? stringField(found.manifest, 'main') ?? '';
    return this.#readScript(join(found.dir, target));
  }

  #readScript(path: string): SourceFile | undefined {
    return /\.[cm]?js$/.test(path) && existsSync(path) ? this.read(path) : undefined;
  }
}
