import { objectField } from '../../../../sdk/tooling/manifest.ts';
import { finding, type StaticCheck } from '../static-check.ts';

const LOCAL_RANGE = /^(workspace:|catalog:|link:|portal:|file:|\.{1,2}[\\/]|[\\/]|~[\\/])/;

export default {
  id: 'dependencies/installable',
  title: "Dependencies can be installed on a user's machine",
  explanation: `A range such as \`workspace:*\`, \`catalog:\`, \`link:\` or \`file:\` means something only in the author's
checkout. \`pnpm pack\` rewrites the first two; \`npm pack\` ships them as they are. Peers and development dependencies are
not installed, so they may keep such ranges.`,
  aboutPublishing: true,
  run(plugin) {
    return Object.entries(objectField(plugin.manifest, 'dependencies'))
      .filter(([name]) => !plugin.files.has(`node_modules/${name}/package.json`))
      .filter(([, range]) => typeof range !== 'string' || LOCAL_RANGE.test(range))
      .map(([name, range]) =>
        finding('error', plugin.placeInManifest('dependencies', name), {
          message: `The dependency ${name} has the range ${JSON.stringify(range)}, which no registry can serve.`,
          impact: '`dsh plugin add` fails, or links to a folder that is not there.',
          fix: 'Bundle the package and move it to `devDependencies`, or name a published version.',
        }),
      );
  },
} satisfies StaticCheck;
