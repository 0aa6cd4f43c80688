import { moduleValue, shapeOf } from '../../../surface/code/values.ts';
import { placeOf } from '../analysis/place.ts';
import { finding, NO_START, type StaticCheck } from '../static-check.ts';

export default {
  id: 'entry/exports-plugin',
  title: "Each row's module exports a plugin",
  explanation: `The loader takes a module's default export, or else the module itself, and needs a function, a class, or an
object with \`apply\`. A package that is only a client half still needs an empty \`apply\`. Beside a default export, named
exports such as \`inject\` and \`Config\` are ignored.`,
  run: ({ hostHalf }) =>
    hostHalf.entries.flatMap(({ row, file, plugin }) => {
      if (!row) return [];
      if (plugin.invalid) {
        return finding(
          'error',
          { file: file.path, line: 1 },
          {
            message: `${file.path} exports no plugin.`,
            impact: NO_START,
            fix: 'Export `apply`, or a default export that is a function, a class or an object with `apply`.',
          },
        );
      }
      const { members } = shapeOf(moduleValue(file));
      const main = members.get('default');
      const taken = main && shapeOf(main);
      return ['inject', 'Config'].flatMap((name) => {
        const ignored = taken && !taken.open && !taken.members.has(name) && members.get(name);
        if (!ignored) return [];
        return finding('warning', placeOf(ignored.node), {
          message: `The export \`${name}\` is ignored, because the module has a default export.`,
          impact:
            name === 'inject'
              ? 'The plugin cannot read those services.'
              : 'The config gets no defaults and no validation.',
          fix: `Put \`${name}\` on the default export, or export \`apply\` by name.`,
        });
      });
    }),
} satisfies StaticCheck;
