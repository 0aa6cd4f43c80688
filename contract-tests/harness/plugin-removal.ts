import { cpSync, existsSync, mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { ControlRecord } from './control-record.ts';
import { profileDir, type HostSetup } from './host-setup.ts';
import { readProfileManifest } from './profile-manifest.ts';

/** All that `dsh plugin add` and `remove` change. What a plugin itself wrote into the profile stays, as it does for users. */
const INSTALLED = ['package.json', 'pnpm-lock.yaml', 'node_modules'];

function moveInstalled(from: string, to: string): void {
  mkdirSync(to, { recursive: true });
  for (const name of INSTALLED) if (existsSync(join(from, name))) renameSync(join(from, name), join(to, name));
}

/**
 * Call before adding a plugin. The function it returns takes the web profile back to this moment and gives the
 * installed files to the headless profile: the result of one `remove` and one more `add`, without two runs of pnpm.
 */
export function prepareRemoval(setup: HostSetup, control: ControlRecord): () => void {
  const [web, headless] = [profileDir(setup, 'web'), profileDir(setup, 'headless')];
  const before = join(setup.home.root, 'profile-before');
  if (existsSync(web)) cpSync(web, before, { recursive: true, verbatimSymlinks: true });

  return () => {
    moveInstalled(web, headless);
    // With no package.json, the host sets the profile up again as a fresh one.
    moveInstalled(before, web);
    const manifest = readProfileManifest(headless);
    const added = manifest.dsh.profile.bundles.filter((bundle) => !control.webBundles.includes(bundle));
    manifest.dsh.profile.bundles = [...control.headlessBundles, ...added];
    writeFileSync(join(headless, 'package.json'), JSON.stringify(manifest));
  };
}
