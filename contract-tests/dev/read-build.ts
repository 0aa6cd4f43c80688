import { posix } from 'node:path';
import { isKitBuilt } from '../../sdk/tooling/build-layout.ts';
import { buildPlugin } from '../../sdk/tooling/build.ts';
import { type Manifest, objectField, readManifest } from '../../sdk/tooling/manifest.ts';
import { readFolder } from '../../sdk/tooling/read-folder.ts';

/** What a plugin folder would ship at one moment. */
export interface Build {
  manifest: Manifest;
  files: ReadonlyMap<string, Uint8Array>;
  /** The file behind the `./client` export. */
  clientBundle: string | undefined;
  inputs: string[];
  warnings: string[];
}

/** How far a running host is from a new build. */
export interface Difference {
  /** Written or removed. */
  paths: string[];
  /** Why the running host cannot take the change, if it cannot. */
  obstacle: string | undefined;
  host: boolean;
  browser: boolean;
}

/** A plugin with a build of its own is only read: running that build would set off the watcher again. */
export async function readBuild(dir: string): Promise<Build> {
  const manifest = readManifest(dir);
  const { inputs = [], warnings = [] } = isKitBuilt(dir, manifest) ? await buildPlugin(dir) : {};
  const { files } = await readFolder(dir, manifest);
  const clientBundle = pathsIn(objectField(manifest, 'exports')['./client']).find((path) => path.endsWith('js'));
  return { manifest, files, clientBundle, inputs, warnings };
}

function pathsIn(field: unknown): string[] {
  if (typeof field === 'string') return [posix.normalize(field)];
  return typeof field === 'object' && field !== null ? Object.values(field).flatMap(pathsIn) : [];
}

function isSame(left: Uint8Array | undefined, right: Uint8Array | undefined): boolean {
  return left !== undefined && right !== undefined && Buffer.compare(left, right) === 0;
}

function obstacleTo({ manifest, files, clientBundle }: Build, changed: string[]): string | undefined {
  const readAtBoot = ['package.json', ...pathsIn(objectField(objectField(manifest, 'dsh'), 'bundle').patch)];
  if (changed.some((path) => readAtBoot.includes(path))) return 'package.json or the patch has changed.';
  // Imported a second time, a CommonJS module gets empty exports from what it requires.
  const commonJs = manifest.type === 'module' ? /\.cjs$/ : /\.c?js$/;
  const script = [...files.keys()].find((path) => commonJs.test(path) && path !== clientBundle);
  return script && `${script} is CommonJS, which Node cannot load twice.`;
}

export function compareBuilds(before: Build, after: Build): Difference {
  const all = new Set([...before.files.keys(), ...after.files.keys()]);
  const paths = [...all].filter((path) => !isSame(before.files.get(path), after.files.get(path)));
  const isClient = (path: string): boolean => path.replace(/\.map$/, '') === after.clientBundle;
  const host = paths.some((path) => !isClient(path));
  return {
    paths,
    obstacle: host ? obstacleTo(after, paths) : undefined,
    host,
    browser: paths.some(isClient),
  };
}
