import { objectField } from '../../../../sdk/tooling/manifest.ts';
import { requireName } from '../require-name.ts';
import { finding, type StaticCheck } from '../static-check.ts';

const DECLARE = 'Set "dsh": { "bundle": { "patch": "./cordis.patch.yml" } }.';
const NO_BOOT = 'The host does not start once the plugin is added.';

export default {
  id: 'manifest/declares-bundle',
  title: 'package.json names a patch file that is packed',
  explanation: `\`dsh plugin add\` mounts a package only if \`dsh.bundle.patch\` names its patch file. Without the field it
installs the package, prints a warning and exits 0. With the field but not the file, the host stops at its next start.
The usual cause is a \`files\` list that leaves the patch out. From DSH 0.1.7 the field may be a list of files.`,
  run(plugin, { host }) {
    const declared = objectField(plugin.dsh, 'bundle').patch;
    const place = plugin.placeInManifest.bind(undefined, 'dsh', 'bundle', 'patch');
    if (declared === undefined) {
      const message = 'package.json has no `dsh.bundle.patch`.';
      return [finding('error', place(), { message, impact: 'The plugin installs and never runs.', fix: DECLARE })];
    }
    if (![declared].flat().every((path) => typeof path === 'string')) {
      const message = `\`dsh.bundle.patch\` is ${JSON.stringify(declared)}, which is no path.`;
      return [finding('error', place(), { message, impact: NO_BOOT, fix: DECLARE })];
    }
    const missing = plugin.patch.paths
      .filter((path) => !plugin.files.has(path))
      .map((path) =>
        finding('error', place(), {
          message: `The patch file ${path} is not in the package.`,
          impact: NO_BOOT,
          fix: 'Add it to `files` in package.json, or correct the path.',
        }),
      );
    if (!Array.isArray(declared)) return missing;
    const label = 'support for a list of patch files';
    return [
      ...missing,
      ...requireName(host, { kind: 'idiom', name: 'patch-list', label, place, impact: NO_BOOT, fix: DECLARE }),
    ];
  },
} satisfies StaticCheck;
