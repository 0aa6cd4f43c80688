import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { KitError } from '../../contracts/kit-error.ts';
import { type Manifest, objectField, readManifest, stringField } from '../manifest.ts';
import { type PackageManager, packageManagerOf, selfAndParents } from '../package-manager.ts';
import { relativePosix } from '../portable-paths.ts';
import { addScript } from './add-script.ts';
import { slug } from './package-name.ts';
import { renderWorkflow, WORKFLOW_PATH } from './workflow.ts';
import { writeNewFiles } from './write-new-files.ts';

export interface InitResult {
  manager: PackageManager;
  /** The script that runs the contract tests. */
  script: { name: string; added: boolean };
  workflow: { path: string; added: boolean };
  /** False if the author still has to add the kit as a devDependency. */
  hasKit: boolean;
}

const CONTRACT_TEST = 'dsh-kit test';
const NPM_PLACEHOLDER = 'echo "Error: no test specified" && exit 1';
const LOCKFILES = { npm: 'package-lock.json', pnpm: 'pnpm-lock.yaml' };

function chooseScript(manifest: Manifest): InitResult['script'] {
  const scripts = objectField(manifest, 'scripts');
  const present = Object.keys(scripts).find((name) => stringField(scripts, name)?.includes(CONTRACT_TEST));
  if (present !== undefined) return { name: present, added: false };
  const free = ['test', 'test:dsh'].find((name) => scripts[name] === undefined || scripts[name] === NPM_PLACEHOLDER);
  if (free !== undefined) return { name: free, added: true };
  const fix = `Add a script that runs "${CONTRACT_TEST}" under a name of your own, then run init again.`;
  throw new KitError('usage', 'package.json already has "test" and "test:dsh" scripts.', fix);
}

/** GitHub reads workflows only at the top of a repository, which in a monorepo is above the plugin. */
function workflowRoot(dir: string): string {
  const repository = selfAndParents(dir).find((folder) => existsSync(join(folder, '.git')));
  return repository !== undefined && existsSync(join(repository, 'package.json')) ? repository : dir;
}

function dependsOn(manifest: Manifest, name: string): boolean {
  return ['devDependencies', 'dependencies'].some((field) => name in objectField(manifest, field));
}

/** Adds the test script and the workflow to an existing plugin, where they are missing, and changes nothing else. */
export function initPlugin(folder: string, hostsFor: (manifest: Manifest) => string[]): InitResult {
  const dir = resolve(folder);
  const manifest = readManifest(dir);
  const manager = packageManagerOf(dir, manifest);
  const name = stringField(manifest, 'name') ?? 'Plugin';
  const script = chooseScript(manifest);
  const manifestPath = join(dir, 'package.json');
  const edited = script.added ? addScript(readFileSync(manifestPath, 'utf8'), script.name, CONTRACT_TEST) : undefined;

  const root = workflowRoot(dir);
  const rootManifest = readManifest(root);
  const workflowPath = root === dir ? WORKFLOW_PATH : WORKFLOW_PATH.replace('.yml', `-${slug(name)}.yml`);
  const workflow = { path: join(root, workflowPath), added: !existsSync(join(root, workflowPath)) };
  if (workflow.added) {
    const text = renderWorkflow({
      name,
      manager,
      hosts: hostsFor(manifest),
      locked: existsSync(join(root, LOCKFILES[manager])),
      pinned: rootManifest.packageManager !== undefined,
      vitest: dependsOn(manifest, 'vitest'),
      contractTest: CONTRACT_TEST,
      folder: root === dir ? undefined : relativePosix(root, dir),
    });
    writeNewFiles(root, new Map([[workflowPath, text]]));
  }
  // In place, so that the file keeps its owner, its mode and any link to it.
  if (edited !== undefined) writeFileSync(manifestPath, edited);
  return {
    manager,
    script,
    workflow,
    hasKit: [manifest, rootManifest].some((each) => dependsOn(each, 'dsh-plugin-kit')),
  };
}
