import { KitError } from '../../../../sdk/contracts/kit-error.ts';
import type { PackedPlugin } from '../../../../sdk/tooling/packed-plugin.ts';
import { profileDir, type HostSetup } from '../../../harness/host-setup.ts';
import { runPluginCommand, type CommandResult } from '../../../harness/plugin-command.ts';
import { readProfileManifest } from '../../../harness/profile-manifest.ts';
import { gistOf } from '../evidence.ts';

export interface Installation extends CommandResult {
  /** The profile now applies the plugin's patch. */
  isLayer: boolean;
}

const MACHINE_FAULT =
  /\b(ENOTFOUND|EAI_AGAIN|ECONNREFUSED|ECONNRESET|ETIMEDOUT|ENOSPC|ERR_PNPM_(META_FETCH_FAIL|FETCH_5\d\d))\b/;

export async function installPlugin(setup: HostSetup, plugin: PackedPlugin): Promise<Installation> {
  const { ok, output } = await runPluginCommand(setup, 'add', [plugin.tarball]);
  if (!ok && MACHINE_FAULT.test(output)) {
    throw new KitError(
      'environment',
      `The dependencies of ${plugin.name} could not be installed on this machine:\n${gistOf(output)}`,
      'Check the network, the registry in your .npmrc and the free disk space, then run again.',
    );
  }
  const isLayer = ok && readProfileManifest(profileDir(setup, 'web')).dsh.profile.bundles.includes(plugin.name);
  return { ok, output, isLayer };
}

export async function installCompanions(setup: HostSetup, companions: PackedPlugin[]): Promise<void> {
  if (companions.length === 0) return;
  const tarballs = companions.map(({ tarball }) => tarball);
  const { ok, output } = await runPluginCommand(setup, 'add', tarballs);
  if (ok) return;
  throw new KitError(
    'usage',
    `What --with names (${companions.map(({ name }) => name).join(', ')}) could not be installed:\n${gistOf(output)}`,
    'Run "dsh-kit test" on each plugin that --with names.',
  );
}
