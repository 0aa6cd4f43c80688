import { resolve } from 'node:path';
import { constants } from 'node:zlib';
import { KitError } from '../contracts/kit-error.ts';
import { missingEntry } from './build-layout.ts';
import { collectPlugin } from './collect-plugin.ts';
import { findSecrets } from './find-secrets.ts';
import { type Manifest, objectField, parseManifest, shippedManifest, stringField } from './manifest.ts';
import type { PackageContents } from './package-contents.ts';
import type { PackedPlugin } from './packed-plugin.ts';
import { createArchive, storeArchive } from './write-tarball.ts';

export interface PackOptions {
  /** The folder for the tarball. By default, the plugin's own. */
  out?: string;
}

export interface PackResult extends PackedPlugin {
  /** Reasons why the tarball may not work as the folder does. */
  warnings: string[];
}

const INSTALL_SCRIPTS = ['preinstall', 'install', 'postinstall'];

function refuseSecrets({ files }: PackageContents): void {
  const lines = findSecrets(files).map(({ file, line, reason }) => `  ${file}${line ? `:${line}` : ''} ${reason}`);
  if (lines.length === 0) return;
  throw new KitError(
    'plugin',
    `Nothing was packed, because these files must not ship:\n${lines.join('\n')}`,
    'Leave them out with "files" in package.json, or take the secret out of the source. Replace any key already shared.',
  );
}

function requireIdentity(manifest: Manifest): void {
  const missing = ['name', 'version'].find((field) => !stringField(manifest, field));
  if (missing === undefined) return;
  throw new KitError('plugin', `package.json has no "${missing}".`, 'Give the package a name and a version.');
}

function warningsFor(manifest: Manifest, { files }: PackageContents): string[] {
  const warnings = INSTALL_SCRIPTS.filter((name) => name in objectField(manifest, 'scripts')).map(
    (name) => `The "${name}" script is not in the tarball, because DSH blocks it. The plugin must work without it.`,
  );
  const entry = missingEntry(manifest, (path) => files.has(path));
  if (entry === undefined) return warnings;
  return [...warnings, `The entry ${entry} is not in the tarball, so DSH cannot load it. Build it, and check "files".`];
}

/** Builds and packs a plugin folder into a reproducible tarball, refusing secrets. */
export async function packPlugin(folder: string, { out }: PackOptions = {}): Promise<PackResult> {
  const dir = resolve(folder);
  const contents = await collectPlugin(dir, true);
  const manifest = parseManifest(contents.files.get('package.json') ?? new Uint8Array(), 'package.json');
  requireIdentity(manifest);
  contents.files.set('package.json', shippedManifest(manifest));
  refuseSecrets(contents);
  return {
    ...storeArchive(createArchive(contents, constants.Z_DEFAULT_COMPRESSION), out ?? dir, dir),
    warnings: warningsFor(manifest, contents),
  };
}
