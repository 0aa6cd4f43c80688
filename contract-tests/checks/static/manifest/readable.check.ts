import validVersion from 'semver/functions/valid.js';
import { hasByteOrderMark } from '../analysis/packed-text.ts';
import { finding, type Observation, type StaticCheck } from '../static-check.ts';

const PACKAGE_NAME = /^(@[a-z\d~-][\w.~-]*\/)?[a-z\d~-][\w.~-]*$/i;

export default {
  id: 'manifest/readable',
  title: 'The host can read package.json',
  explanation: `The host reads package.json with \`JSON.parse\`, which refuses the byte-order mark that some Windows editors
add and that npm and pnpm overlook. It installs and loads a plugin by its \`name\`, and newer hosts key their version
exemptions by its \`version\`.`,
  run(plugin) {
    const { name, version } = plugin.manifest;
    const found: Observation[] = [];
    if (hasByteOrderMark(plugin.files.get('package.json'))) {
      found.push(
        finding('error', plugin.placeInManifest(), {
          message: 'package.json starts with a byte-order mark.',
          impact: '`dsh plugin add` crashes, and the plugin is never mounted.',
          fix: 'Save the file as UTF-8 without a byte-order mark.',
        }),
      );
    }
    if (typeof name !== 'string' || !PACKAGE_NAME.test(name)) {
      found.push(
        finding('error', plugin.placeInManifest('name'), {
          message: `\`name\` is ${JSON.stringify(name) ?? 'missing'}, which is no package name.`,
          impact: 'The plugin cannot be installed or loaded by name.',
          fix: 'Use letters, digits and hyphens, such as "dsh-notes" or "@me/dsh-notes".',
        }),
      );
    }
    if (typeof version !== 'string' || !validVersion(version)) {
      found.push(
        finding('warning', plugin.placeInManifest('version'), {
          message: `\`version\` is ${JSON.stringify(version) ?? 'missing'}, which is no version.`,
          impact: 'A registry refuses the package, and users cannot tell its releases apart.',
          fix: 'Give three numbers, such as "1.0.0".',
        }),
      );
    }
    return found;
  },
} satisfies StaticCheck;
