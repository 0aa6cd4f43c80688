import { statSync } from 'node:fs';
import { type CommandDefinition, examples, printJson } from '../command.ts';

async function pack(dir: string, { out, json }: { out?: string; json?: boolean }): Promise<void> {
  const { packPlugin } = await import('../../../sdk/tooling/pack.ts');
  const { fileTable, formatSize } = await import('../../../sdk/tooling/file-table.ts');
  const { shellQuote } = await import('../../../sdk/tooling/shell-quote.ts');
  const packed = await packPlugin(dir, { out });
  const { tarball, name, version, warnings } = packed;
  const files = [...packed.files.keys()]
    .toSorted()
    .map((path) => ({ path, size: packed.files.get(path)?.length ?? 0 }));
  const { size } = statSync(tarball);
  const install = `dsh plugin --profile desktop add ${shellQuote(tarball)}`;
  if (json) {
    printJson({ ok: true, tarball, name, version, size, files, install, warnings });
    return;
  }
  for (const warning of warnings) process.stderr.write(`warning: ${warning}\n`);
  process.stdout.write(
    `${fileTable(files)}\nPacked ${files.length} files into ${tarball} (${formatSize(size)}).\n\n` +
      `Install it with Desktop's own dsh command, and keep the file where it is:\n  ${install}\n`,
  );
}

export default {
  order: 40,
  register(program): void {
    program
      .command('pack')
      .description('build, then write a reproducible tarball for Desktop')
      .argument('[dir]', 'plugin folder', '.')
      .option('--out <folder>', 'where to write the tarball (default: the plugin folder)')
      .option('--json', 'write one JSON document to stdout')
      .addHelpText('after', examples('pack', 'pack plugins/notes --out releases --json'))
      .action(pack);
  },
} satisfies CommandDefinition;
