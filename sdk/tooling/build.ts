import { existsSync, readdirSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { KitError } from '../contracts/kit-error.ts';
import { isGenerated, OUT_DIR } from './build-layout.ts';
import { buildRequests } from './build-requests.ts';
import { type Bundle, bundle } from './bundle.ts';
import { readManifest } from './manifest.ts';
import { portableScript, portableSourceMap, relativePosix } from './portable-paths.ts';
import { writeWhole } from './write-whole.ts';

export interface BuiltFile {
  /** Relative to the plugin, such as `lib/index.js`. */
  path: string;
  size: number;
  /** False if the file already held these bytes, and so was not touched. */
  changed: boolean;
}

export interface BuildResult {
  files: BuiltFile[];
  /** Absolute paths of the files that went in: what a watcher should watch. */
  inputs: string[];
  /** The compiler's, each starting with its position. */
  warnings: string[];
}

function finishOutputs(dir: string, { outputs, inputs }: Bundle): [string, Buffer][] {
  const inputNames = new Set(inputs);
  return [...outputs].map(([path, bytes]) => {
    const text = (): string => new TextDecoder().decode(bytes);
    if (path.endsWith('.js')) return [path, Buffer.from(portableScript(dir, text(), inputNames))];
    if (path.endsWith('.map')) return [path, Buffer.from(portableSourceMap(dir, path, text()))];
    return [path, Buffer.from(bytes)];
  });
}

function refuseToOverwrite(paths: string[]): void {
  const foreign = paths.find((path) => path.endsWith('.js') && existsSync(path) && !isGenerated(path));
  if (foreign === undefined) return;
  const fix = 'Move it if it is source; delete it if another tool built it. Then build again.';
  throw new KitError('usage', `${foreign} was not built by dsh-kit, so it is not overwritten.`, fix);
}

/** An entry that is gone from the source must not go on shipping. */
function removeStaleOutputs(dir: string, current: ReadonlyMap<string, unknown>): void {
  for (const entry of readdirSync(join(dir, OUT_DIR), { recursive: true, withFileTypes: true })) {
    const path = join(entry.parentPath, entry.name);
    if (!entry.isFile() || !path.endsWith('.js') || current.has(path) || !isGenerated(path)) continue;
    rmSync(path, { force: true });
    rmSync(`${path}.map`, { force: true });
  }
}

function writeOutput(dir: string, path: string, bytes: Buffer): BuiltFile {
  const changed = !existsSync(path) || !bytes.equals(readFileSync(path));
  if (changed) writeWhole(path, bytes);
  return { path: relativePosix(dir, path), size: bytes.length, changed };
}

/** Builds both halves into lib/. If either fails to compile, lib/ stays as it was. */
export async function buildPlugin(folder: string): Promise<BuildResult> {
  const manifest = readManifest(resolve(folder));
  // The compiler names files by their real paths.
  const dir = realpathSync(folder);
  const bundles = await Promise.all(buildRequests(dir, manifest).map(bundle));
  const outputs = new Map(bundles.flatMap((built) => finishOutputs(dir, built)));
  refuseToOverwrite([...outputs.keys()]);
  const files = [...outputs].map(([path, bytes]) => writeOutput(dir, path, bytes));
  removeStaleOutputs(dir, outputs);
  return {
    files: files.toSorted((left, right) => left.path.localeCompare(right.path, 'en')),
    inputs: [...new Set(bundles.flatMap(({ inputs }) => inputs.map((input) => resolve(dir, input))))],
    warnings: bundles.flatMap(({ warnings }) => warnings),
  };
}
