import { objectField } from '../../../../sdk/tooling/manifest.ts';
import { finding, type StaticCheck } from '../static-check.ts';

export default {
  id: 'package/no-install-script',
  title: 'The package needs no script to run at install',
  explanation: `\`dsh plugin add\` installs with pnpm, which runs no \`preinstall\`, \`install\` or \`postinstall\` script that the
user has not allowed, and fails when it meets one. \`dsh-kit pack\` leaves scripts out; \`npm pack\` and \`npm publish\` keep
them. The scripts of dependencies show only in a real install, which \`dsh-kit test\` makes.`,
  aboutPublishing: true,
  run: (plugin) =>
    ['preinstall', 'install', 'postinstall']
      .filter((script) => objectField(plugin.manifest, 'scripts')[script])
      .map((script) =>
        finding('error', plugin.placeInManifest('scripts', script), {
          message: `package.json has a \`${script}\` script.`,
          impact: '`dsh plugin add` fails, and the plugin is not mounted.',
          fix: 'Do that work before packing, or when the plugin first starts. For development, use `prepare`.',
        }),
      ),
} satisfies StaticCheck;
