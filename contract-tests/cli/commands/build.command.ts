import { type CommandDefinition, examples, printJson } from '../command.ts';

async function build(dir: string, { json }: { json?: boolean }): Promise<void> {
  const { buildPlugin } = await import('../../../sdk/tooling/build.ts');
  const { fileTable } = await import('../../../sdk/tooling/file-table.ts');
  const { files, warnings } = await buildPlugin(dir);
  if (json) {
    printJson({ ok: true, files: files.map(({ path, size }) => ({ path, size })), warnings });
    return;
  }
  for (const warning of warnings) process.stderr.write(`warning: ${warning}\n`);
  process.stdout.write(fileTable(files));
}

export default {
  order: 30,
  register(program): void {
    program
      .command('build')
      .description('bundle the host and client halves into lib/')
      .argument('[dir]', 'plugin folder', '.')
      .option('--json', 'write one JSON document to stdout')
      .addHelpText('after', examples('build', 'build plugins/notes'))
      .action(build);
  },
} satisfies CommandDefinition;
