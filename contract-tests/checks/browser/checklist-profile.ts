import { join } from 'node:path';
import type { PackedPlugin } from '../../../sdk/tooling/packed-plugin.ts';
import { writeWhole } from '../../../sdk/tooling/write-whole.ts';
import type { HostSetup } from '../../harness/host-setup.ts';
import { readPatch } from '../static/patch/read-patch.ts';

/**
 * What the checklist needs of a host, as loader patches. Each is a default today. They are pinned so that a changed
 * default cannot quietly take the reasoning fold or the diff card away.
 */
export const CHECKLIST_PROFILE = [
  { id: 'llm-deepseek', config: { thinking: 'enabled' } },
  // The fs stack: the backend, the read-before-write policy, and the preset that mounts the fs and shell tools.
  { id: 'fs-sandbox', disabled: false },
  { id: 'fs-observation-policy', disabled: false },
  { id: 'agent-presets', config: { default: 'standard' } },
];

/** A pin replaces a row's whole config, so a row that a plugin edits stays as that plugin made it. */
export function pinsBeside(plugins: PackedPlugin[]): typeof CHECKLIST_PROFILE {
  const edited = plugins.flatMap((plugin) => readPatch(plugin).edits.map(({ id }) => id));
  return CHECKLIST_PROFILE.filter(({ id }) => !edited.includes(id));
}

/** Puts the pins under the author's own `--patch`. Call it before any process is made from the setup. */
export function pinChecklistProfile(setup: HostSetup, plugins: PackedPlugin[]): void {
  const file = join(setup.home.root, 'checklist.patch.yml');
  writeWhole(file, JSON.stringify(pinsBeside(plugins)));
  setup.patchFiles.unshift(file);
}
