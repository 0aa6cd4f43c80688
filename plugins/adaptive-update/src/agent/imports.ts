import { existsSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';

const SOURCE = /\.[cm]?[jt]sx?$/;
const SPECIFIER = /\b(?:from|import|require)\s*\(?\s*['"]([^'"\n]+)['"]/g;
const REEXPORT = /\bexport\s+(?:type\s+)?(?:\*|\{[^{}]*\})\s*from\s*['"](\.[^'"\n]*)['"]/g;
const ENDINGS = ['', '.ts', '.tsx', '.js', '.jsx', '/index.ts', '/index.tsx', '/index.js'];

/** Follows the imports of a worktree's files one step. It reads text, because files in conflict do not parse. */
export class ImportMap {
  readonly #root: string;
  readonly #files: Set<string>;
  /** Package name to folder, for the packages in the repository. */
  readonly #packages = new Map<string, string>();

  constructor(root: string, files: Set<string>) {
    this.#root = root;
    this.#files = files;
    for (const file of files) {
      if (posix.basename(file) !== 'package.json') continue;
      const name = /"name"\s*:\s*"([^"]+)"/.exec(this.#read(file))?.[1];
      if (name) this.#packages.set(name, posix.dirname(file));
    }
  }

  /** The files of the repository that `file` imports. A package stands for its entry source and what that re-exports. */
  importsOf(file: string): string[] {
    if (!SOURCE.test(file) || !this.#files.has(file)) return [];
    return this.#specifiers(file, SPECIFIER).flatMap((specifier) => {
      return specifier.startsWith('.')
        ? this.#find(posix.join(posix.dirname(file), specifier))
        : this.#findPackage(specifier);
    });
  }

  /** The nearest `package.json` and `tsconfig.json`, which decide how `file` compiles. */
  manifestsOf(file: string): string[] {
    if (!SOURCE.test(file)) return [];
    for (let folder = posix.dirname(file); ; folder = posix.dirname(folder)) {
      const manifests = ['package.json', 'tsconfig.json'].map((name) => posix.join(folder, name));
      const found = manifests.filter((manifest) => this.#files.has(manifest));
      if (found.length > 0 || folder === '.') return found;
    }
  }

  #findPackage(specifier: string): string[] {
    const [, name = '', subpath = 'index'] = /^((?:@[^/]+\/)?[^/]+)(?:\/(.+))?$/.exec(specifier) ?? [];
    const folder = this.#packages.get(name);
    if (folder === undefined) return [];
    const entries = this.#find(posix.join(folder, 'src', subpath), posix.join(folder, subpath));
    const reexported = entries.flatMap((entry) =>
      this.#specifiers(entry, REEXPORT).flatMap((path) => this.#find(posix.join(posix.dirname(entry), path))),
    );
    return [...entries, ...reexported];
  }

  #specifiers(file: string, pattern: RegExp): string[] {
    return [...this.#read(file).matchAll(pattern)].map((match) => match[1] ?? '');
  }

  #find(...paths: string[]): string[] {
    // TypeScript sources import "./x.js" and mean "./x.ts".
    const stems = paths.flatMap((path) => [path, path.replace(/\.jsx?$/, '')]);
    const candidates = stems.flatMap((stem) => ENDINGS.map((ending) => stem + ending));
    return candidates.filter((candidate) => this.#files.has(candidate)).slice(0, 1);
  }

  #read(file: string): string {
    const path = join(this.#root, file);
    // A file that upstream deleted is still a contract, with nothing left to read.
    return existsSync(path) ? readFileSync(path, 'utf8') : '';
  }
}
