// Packing that only a package manager can do: running scripts, rewriting ranges, fetching from a registry.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { KitError } from '../contracts/kit-error.ts';
import type { Archive } from './package-contents.ts';
import type { PackageManager } from './package-manager.ts';
import { readTarball } from './read-tarball.ts';
import { runPackageManager } from './run-package-manager.ts';
import { createScratch } from './scratch.ts';

// A pnpmfile is the plugin's code too, and "packageManager" would have pnpm download and run another pnpm.
const RUN_NOTHING = ['--config.ignore-scripts=true', '--config.ignore-pnpmfile=true', '--config.pm-on-fail=ignore'];

async function runPack(
  manager: PackageManager,
  args: string[],
  cwd: string,
  failure: (output: string) => KitError,
): Promise<Archive> {
  using scratch = createScratch('pack');
  const { ok, output } = await runPackageManager(manager, ['pack', ...args, '--pack-destination', scratch.path], cwd);
  const [tarball] = readdirSync(scratch.path);
  if (!ok || tarball === undefined) throw failure(output);
  return readTarball(join(scratch.path, tarball));
}

export function packWithNpm(dir: string): Promise<Archive> {
  return runPack('npm', ['--loglevel=error'], dir, packFailure('npm', dir));
}

export function packWithPnpm(dir: string, runScripts: boolean): Promise<Archive> {
  return runPack('pnpm', runScripts ? [] : RUN_NOTHING, dir, packFailure('pnpm', dir));
}

function packFailure(manager: PackageManager, dir: string): (output: string) => KitError {
  const fix = `Run "${manager} install" there if you have not yet, and make "${manager} pack" succeed.`;
  return (output) => new KitError('plugin', `"${manager} pack" failed in ${dir}:\n${output}`, fix);
}

/** Through npm, so that the user's registry, proxy and token settings apply. */
export function fetchFromRegistry(spec: string): Promise<Archive> {
  return runPack('npm', [spec, '--ignore-scripts', '--loglevel=error'], process.cwd(), (output) => {
    const message = `${spec} does not exist here as a file or folder, and npm could not fetch it:\n${output}`;
    return new KitError('usage', message, 'Name a plugin folder, a .tgz file, or a published name[@version].');
  });
}
