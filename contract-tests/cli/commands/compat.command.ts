import type { Compatibility } from '../../checks/compat/compatibility.ts';
import { collect, type CommandDefinition, examples, printJson } from '../command.ts';

async function compat(specs: string[], { host, json }: { host?: string[]; json?: boolean }): Promise<void> {
  const [{ resolvePlugin }, { createScratch }, { analysePlugin }, { judgeCompatibility }, { versionOfHost }] =
    await Promise.all([
      import('../../../sdk/tooling/resolve-plugin.ts'),
      import('../../../sdk/tooling/scratch.ts'),
      import('../../checks/static/analysis/analyse-plugin.ts'),
      import('../../checks/compat/compatibility.ts'),
      import('../../checks/compat/version-of-host.ts'),
    ]);
  const hosts = host && [...new Set(host.map(versionOfHost))];
  const scratch = createScratch('compat');
  const plugins: Compatibility[] = [];
  for (const spec of specs.length > 0 ? specs : ['.']) {
    const plugin = await resolvePlugin(spec, scratch.path, { runScripts: false });
    plugins.push(await judgeCompatibility(analysePlugin(plugin), { hosts }));
  }
  const ok = plugins.every((plugin) => plugin.ok);
  process.exitCode = ok ? 0 : 1;
  if (json) return printJson({ ok, plugins });
  const { renderCompatibility } = await import('../../report/compat-terminal.ts');
  process.stdout.write(renderCompatibility(plugins));
}

export default {
  order: 70,
  register(program): void {
    program
      .command('compat')
      .description('show on which DSH versions a plugin breaks, and where')
      .argument('[plugins...]', 'folders, tarballs or registry specs (default: .)')
      .option('--host <version>', 'list only this version or installed runtime; may repeat', collect)
      .option('--json', 'write one JSON document to stdout')
      .addHelpText('after', '\nExits 1 if a plugin breaks on a version that its own range admits.')
      .addHelpText('after', examples('compat', 'compat dsh-notes@latest --host 0.2.0-rc.2 --json'))
      .action(compat);
  },
} satisfies CommandDefinition;
