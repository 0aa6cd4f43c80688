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
  /** The host reads the manifest and the patch only when it installs and boots. */
  needsInstall: boolean;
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

export function compareBuilds(before: Build, after: Build): Difference {
  const all = new Set([...before.files.keys(), ...after.files.keys()]);
  const paths = [...all].filter((path) => !isSame(before.files.get(path), after.files.get(path)));
  const readAtBoot = ['package.json', ...pathsIn(objectField(objectField(after.manifest, 'dsh'), 'bundle').patch)];
  const isClient = (path: string): boolean => path.replace(/\.map$/, '') === after.clientBundle;
  return {
    paths,
    needsInstall: paths.some((path) => readAtBoot.includes(path)),
    host: paths.some((path) => !isClient(path)),
    browser: paths.some(isClient),
  };
}
