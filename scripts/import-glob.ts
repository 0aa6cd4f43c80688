import { readFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { globSync } from 'tinyglobby';
import type { Options } from 'tsup';

type EsbuildPlugin = NonNullable<Options['esbuildPlugins']>[number];

const GLOB_CALL = /import\.meta\.glob<[^(]*>\(\s*'([^']+)',[^)]*\)/g;

/**
 * Expands `import.meta.glob` in files named `all-*.ts` into static imports, as vitest does.
 * That is what lets a check or a command be one file, with no list to keep.
 */
export const importGlob: EsbuildPlugin = {
  name: 'import-glob',
  setup(build): void {
    build.onLoad({ filter: /[\\/]all-[\w-]+\.ts$/ }, async ({ path }) => {
      const imports: string[] = [];
      const source = (await readFile(path, 'utf8')).replaceAll(GLOB_CALL, (_call, pattern: string) => {
        const members = globSync(pattern, { cwd: dirname(path) })
          .toSorted()
          .map((file) => {
            const binding = `globbed${imports.length}`;
            imports.push(`import ${binding} from './${file}';`);
            return `'./${file}': ${binding}`;
          });
        return `({${members.join(', ')}})`;
      });
      return { contents: imports.join('') + source, loader: 'ts' };
    });
  },
};
