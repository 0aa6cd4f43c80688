import { constants } from 'node:zlib';
import { KitError } from '../../contracts/kit-error.ts';
import { kitPath, kitVersion } from '../kit-paths.ts';
import { readManifest, shippedManifest } from '../manifest.ts';
import type { PackageManager } from '../package-manager.ts';
import { readFolder } from '../read-folder.ts';
import { runPackageManager } from '../run-package-manager.ts';
import { createArchive } from '../write-tarball.ts';
import { packageNameProblem, slug } from './package-name.ts';
import { fillTokens } from './render.ts';
import { readTemplate } from './templates.ts';
import { renderWorkflow, WORKFLOW_PATH } from './workflow.ts';
import { writeNewFiles } from './write-new-files.ts';

export interface NewPlugin {
  dir: string;
  name: string;
  template: string;
  manager: PackageManager;
  /** The DSH versions that the plugin declares. */
  hostRange: string;
  /** The DSH versions that its workflow tests. */
  hosts: string[];
}

const INSTALL_ARGUMENTS = {
  npm: ['install', '--include=dev', '--prefer-offline', '--no-audit', '--no-fund', '--loglevel=error'],
  pnpm: ['install', '--prefer-offline'],
};

/** The kit may have come from git or a tarball, so the plugin gets this very copy and not a registry's. */
async function packRunningKit(): Promise<Uint8Array> {
  const manifest = readManifest(kitPath());
  const contents = await readFolder(kitPath(), manifest);
  contents.files.set('package.json', shippedManifest(manifest));
  return createArchive(contents, constants.Z_BEST_SPEED).tarball;
}

/** Writes a new plugin from a template, and returns the paths of its files. */
export async function createPlugin({ dir, name, template, manager, hostRange, hosts }: NewPlugin): Promise<string[]> {
  const problem = packageNameProblem(name);
  if (problem) throw new KitError('usage', `${JSON.stringify(name)} cannot be a package name.`, problem);
  const kitTarball = `vendor/dsh-plugin-kit-${kitVersion()}.tgz`;
  // Templates also use it as a CSS class.
  const id = slug(name).replaceAll('.', '-');
  const tokens = { NAME: name, ID: id, MANAGER: manager, HOST_RANGE: hostRange, KIT_TARBALL: kitTarball };
  const contractTest = 'dsh-kit test --strict';

  const files = new Map<string, string | Uint8Array>();
  for (const [path, text] of readTemplate(template)) files.set(path, fillTokens(text, tokens));
  files.set(
    WORKFLOW_PATH,
    renderWorkflow({ name, hosts, manager, contractTest, locked: true, pinned: false, vitest: true }),
  );
  files.set(kitTarball, await packRunningKit());
  writeNewFiles(dir, files);
  return [...files.keys()].toSorted();
}

export async function installDependencies(dir: string, manager: PackageManager): Promise<void> {
  const { ok, output } = await runPackageManager(manager, INSTALL_ARGUMENTS[manager], dir);
  if (ok) return;
  const fix = `The plugin's files are complete. Put right the cause above, then run "${manager} install" there.`;
  throw new KitError('environment', `"${manager} install" failed in ${dir}:\n${output}`, fix);
}
