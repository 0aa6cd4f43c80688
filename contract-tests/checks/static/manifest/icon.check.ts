import { posix } from 'node:path';
import type { PluginAnalysis } from '../analysis/analyse-plugin.ts';
import { finding, type StaticCheck } from '../static-check.ts';

// As packages/boot/app-boot/src/package-meta.ts@802da1f has them.
const MAX_ICON_BYTES = 256 * 1024;
const ICON_EXTENSION = /\.(svg|png|jpe?g|webp)$/i;

function problemWith(icon: unknown, plugin: PluginAnalysis): string | undefined {
  if (typeof icon !== 'string' || icon.trim() === '') return 'is not a path';
  if (/^([\\/]|[a-z][a-z\d+.-]*:)/i.test(icon)) return 'is not a relative path';
  if (!ICON_EXTENSION.test(icon)) return 'is not an SVG, PNG, JPEG or WebP file';
  const bytes = plugin.files.get(posix.normalize(icon));
  if (!bytes) return 'is not in the package';
  if (bytes.length > MAX_ICON_BYTES) return 'is larger than 256 KiB';
  const isHidden = plugin.manifest.icon !== undefined && plugin.modules.resolveOwn('./package.json').kind !== 'file';
  return isHidden ? 'is never read, because `exports` hides package.json' : undefined;
}

export default {
  id: 'manifest/icon',
  title: 'The icon can be shown',
  explanation: `From DSH 0.1.7 the Plugins page shows the file that \`icon\` names, or else the \`./icon\` export: an SVG, PNG,
JPEG or WebP file of at most 256 KiB inside the package. The plugin runs without it, so this is a warning.`,
  run(plugin) {
    const exported = plugin.modules.resolveOwn('./icon');
    const icon = plugin.manifest.icon ?? (exported.kind === 'file' ? exported.path : undefined);
    const problem = icon === undefined ? undefined : problemWith(icon, plugin);
    if (!problem) return [];
    return [
      finding('warning', plugin.placeInManifest('icon'), {
        message: `The icon ${JSON.stringify(icon)} ${problem}.`,
        impact: 'From DSH 0.1.7 the Plugins page shows no icon, or a metadata error.',
        fix: 'Name a packed image of at most 256 KiB, such as "./icon.svg", and export "./package.json".',
      }),
    ];
  },
} satisfies StaticCheck;
