// A bundle names its inputs in comments, CommonJS wrappers and its source map. Left as they are, those names
// would tell where the author keeps things, and differ between machines and package managers.
import { dirname, isAbsolute, relative, resolve, sep } from 'node:path';
import { kitPath } from './kit-paths.ts';

export function relativePosix(from: string, to: string): string {
  return relative(from, to).replaceAll(sep, '/');
}

function isOutside(relativePath: string): boolean {
  return relativePath.startsWith('../') || isAbsolute(relativePath);
}

/** The name of an input relative to the plugin, as if every library were installed flat inside it. */
function portableName(dir: string, file: string): string {
  const inPlugin = relativePosix(dir, file);
  const library = inPlugin.lastIndexOf('node_modules/');
  if (library >= 0) return inPlugin.slice(library);
  if (!isOutside(inPlugin)) return inPlugin;
  const inKit = relativePosix(kitPath(), file);
  return isOutside(inKit) ? inPlugin : `node_modules/dsh-plugin-kit/${inKit}`;
}

const INPUT_COMMENT = /^\/\/ (.+)$/gm;
const COMMONJS_WRAPPER_NAME = /(?<=^ {2}(?:async )?")[^"\n]+(?="\()/gm;

/** Changes no line number, so the source map still holds. Only the plugin's own files keep their comment. */
export function portableScript(dir: string, script: string, inputs: ReadonlySet<string>): string {
  const rename = (name: string): string => (inputs.has(name) ? portableName(dir, resolve(dir, name)) : name);
  const isLibrary = (name: string): boolean => inputs.has(name) && rename(name).startsWith('node_modules/');
  return script
    .replaceAll(INPUT_COMMENT, (comment, name: string) => (isLibrary(name) ? '' : comment))
    .replaceAll(COMMONJS_WRAPPER_NAME, rename);
}

export function portableSourceMap(dir: string, mapPath: string, json: string): string {
  const map = JSON.parse(json) as { sources: string[] };
  const folder = dirname(mapPath);
  const sources = map.sources.map((source) =>
    relativePosix(folder, resolve(dir, portableName(dir, resolve(folder, source)))),
  );
  return JSON.stringify({ ...map, sources });
}
