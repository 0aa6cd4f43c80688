import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { KitError } from '../contracts/kit-error.ts';
import { isKitBuilt, missingEntry, ownPackScripts } from './build-layout.ts';
import { type Manifest, objectField, readManifest, stringField } from './manifest.ts';
import type { PackageContents } from './package-contents.ts';
import { packageManagerOf } from './package-manager.ts';
import { readFolder } from './read-folder.ts';
import { isOwnTarball } from './write-tarball.ts';

const PUBLISH_SETTINGS = new Set(['access', 'registry', 'tag', 'provenance']);

/** pnpm replaces `workspace:` and `catalog:` ranges, and applies `publishConfig` to the manifest. */
function pnpmWouldRewrite(manifest: Manifest): boolean {
  const ranges = ['dependencies', 'optionalDependencies', 'peerDependencies'].flatMap((field) =>
    Object.values(objectField(manifest, field)),
  );
  return (
    ranges.some((range) => typeof range === 'string' && /^(workspace|catalog|jsr):/.test(range)) ||
    Object.keys(objectField(manifest, 'publishConfig')).some((key) => !PUBLISH_SETTINGS.has(key))
  );
}

function bundlesDependencies(manifest: Manifest): boolean {
  const bundled = manifest.bundleDependencies ?? manifest.bundledDependencies;
  return bundled === true || (Array.isArray(bundled) && bundled.length > 0);
}

/** Judging a folder whose build was skipped would blame it for files that its real tarball has. */
function requireBuilt(dir: string, manifest: Manifest, script: string): void {
  const entry = missingEntry(manifest, (path) => existsSync(join(dir, path)));
  if (entry === undefined) return;
  throw new KitError(
    'usage',
    `${dir} has no ${entry} yet, and this command does not run its "${script}" script.`,
    'Build the plugin first, or run "dsh-kit pack" and name the tarball.',
  );
}

async function readAsPacked(dir: string, manifest: Manifest, runScripts: boolean): Promise<PackageContents> {
  const [script] = ownPackScripts(manifest);
  if (script !== undefined && !runScripts) requireBuilt(dir, manifest, script);
  const mustRun = runScripts && script !== undefined;
  const bundles = bundlesDependencies(manifest);
  if (packageManagerOf(dir, manifest) === 'pnpm' && (mustRun || bundles || pnpmWouldRewrite(manifest))) {
    return (await import('./manager-pack.ts')).packWithPnpm(dir, runScripts);
  }
  // npm 10 runs "prepare" even with --ignore-scripts, so npm is not started where scripts may not run.
  if (mustRun || (bundles && runScripts)) return (await import('./manager-pack.ts')).packWithNpm(dir);
  return readFolder(dir, manifest);
}

/** Builds a plugin folder if the kit is its builder, and returns what its package manager would ship. */
export async function collectPlugin(dir: string, runScripts: boolean): Promise<PackageContents> {
  const manifest = readManifest(dir);
  // A script of its own may generate sources, and runs the build itself.
  const scriptBuilds = runScripts && ownPackScripts(manifest).some((name) => callsBuild(manifest, name));
  if (!scriptBuilds && isKitBuilt(dir, manifest)) await (await import('./build.ts')).buildPlugin(dir);
  const { files, executables } = await readAsPacked(dir, manifest, runScripts);
  // Or each pack would hold the one before it.
  const name = stringField(manifest, 'name') ?? '';
  for (const path of files.keys()) if (isOwnTarball(posix.basename(path), name)) files.delete(path);
  return { files, executables };
}

function callsBuild(manifest: Manifest, script: string): boolean {
  return /\bbuild\b/.test(stringField(objectField(manifest, 'scripts'), script) ?? '');
}
