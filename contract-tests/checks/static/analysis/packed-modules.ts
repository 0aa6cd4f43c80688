// Node's module resolution, over the files of a tarball.
import { isBuiltin } from 'node:module';
import { posix } from 'node:path';
import { stringField } from '../../../../sdk/tooling/manifest.ts';
import type { PackedPlugin } from '../../../../sdk/tooling/packed-plugin.ts';
import { parseSource, type SourceFile } from '../../../surface/code/source-file.ts';
import { mappedTarget } from '../../../surface/package-maps.ts';
import { splitSpecifier } from '../../../surface/specifier.ts';
import { textIn } from './packed-text.ts';

export type Resolution =
  | { kind: 'file'; path: string }
  /** `instead` is a packed file that was probably meant. */
  | { kind: 'missing'; path: string; instead?: string }
  | { kind: 'not exported' }
  | { kind: 'absolute path' }
  | { kind: 'package'; name: string; specifier: string }
  | { kind: 'elsewhere' };

const REQUIRE_SUFFIXES = ['', '.js', '.json', '.node', '/index.js', '/index.json'];

export class PackedModules {
  readonly #plugin: PackedPlugin;
  readonly #parsed = new Map<string, SourceFile>();
  #byLowerCase: Map<string, string> | undefined;

  constructor(plugin: PackedPlugin) {
    this.#plugin = plugin;
  }

  /** Parses a script once, however many times it is asked for. */
  read(path: string): SourceFile {
    const link = (specifier: string): SourceFile | undefined => {
      const target = this.resolve(specifier, path, !this.isModule(this.read(path)));
      return target.kind === 'file' && isScript(target.path) ? this.read(target.path) : undefined;
    };
    const file = this.#parsed.get(path) ?? parseSource(path, textIn(this.#plugin.files, path) ?? '', link);
    this.#parsed.set(path, file);
    return file;
  }

  /** The format that a file's extension or nearest package.json imposes. Without one, Node goes by its syntax. */
  declaredFormat(path: string): string | undefined {
    if (/\.[cm]js$/.test(path)) return path.endsWith('.mjs') ? 'module' : 'commonjs';
    for (let folder = posix.dirname(path); folder !== '.'; folder = posix.dirname(folder)) {
      const nested = textIn(this.#plugin.files, `${folder}/package.json`);
      if (nested !== undefined) return /"type"\s*:\s*"(\w+)"/.exec(nested)?.[1];
    }
    return stringField(this.#plugin.manifest, 'type');
  }

  isModule(file: SourceFile): boolean {
    return this.declaredFormat(file.path) === 'module' || file.hasModuleSyntax;
  }

  resolve(specifier: string, from: string, byRequire = false): Resolution {
    if (/^\.\.?(\/|$)/.test(specifier)) {
      const path = byRequire ? specifier : urlToPath(specifier);
      return this.#find(posix.join(posix.dirname(from), path), byRequire);
    }
    if (/^(\/|[a-z]:[\\/]|file:)/i.test(specifier)) return { kind: 'absolute path' };
    if (isBuiltin(specifier) || /^[a-z]+:/.test(specifier)) return { kind: 'elsewhere' };
    if (specifier.startsWith('#')) return this.#map(specifier, byRequire);
    const { name, subpath } = splitSpecifier(specifier);
    if (name === this.#plugin.name) return this.resolveOwn(subpath, byRequire);
    const isBundled = this.#plugin.files.has(`node_modules/${name}/package.json`);
    return isBundled ? { kind: 'elsewhere' } : { kind: 'package', name, specifier };
  }

  /** What another package gets for a subpath of this one. */
  resolveOwn(subpath: string, byRequire = false): Resolution {
    const { manifest } = this.#plugin;
    if (manifest.exports !== undefined && manifest.exports !== null) return this.#map(subpath, byRequire);
    if (subpath !== '.') return this.#find(subpath, byRequire);
    const main = this.#find(stringField(manifest, 'main') ?? 'index.js', true);
    return main.kind === 'missing' && this.#plugin.files.has('index.js') ? { kind: 'file', path: 'index.js' } : main;
  }

  #map(key: string, byRequire: boolean): Resolution {
    const target = mappedTarget(this.#plugin.manifest, key, byRequire);
    if (target === undefined) return { kind: 'not exported' };
    if (target.startsWith('./')) return this.#find(urlToPath(target), false);
    const namesPackage = key.startsWith('#') && !/^[#.]/.test(target);
    return namesPackage ? this.resolve(target, 'package.json', byRequire) : { kind: 'not exported' };
  }

  #find(wanted: string, byRequire: boolean): Resolution {
    const { files } = this.#plugin;
    const path = posix.normalize(wanted);
    const found = REQUIRE_SUFFIXES.map((suffix) => posix.normalize(path + suffix)).find((name) => files.has(name));
    if (found && (byRequire || found === path)) return { kind: 'file', path: found };
    this.#byLowerCase ??= new Map([...files.keys()].map((name) => [name.toLowerCase(), name]));
    const instead = found ?? this.#byLowerCase.get(path.toLowerCase());
    return { kind: 'missing', path, instead };
  }
}

export function isScript(path: string): boolean {
  return /\.[cm]?js$/.test(path);
}

/** An `import` specifier is a URL: it may carry a query, and escapes. */
function urlToPath(specifier: string): string {
  const path = specifier.replace(/[?#].*/s, '');
  try {
    return decodeURIComponent(path);
  } catch {
    return path;
  }
}
