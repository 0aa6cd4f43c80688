import { type CommandDefinition, examples, printJson } from '../command.ts';

async function init(dir: string, { json }: { json?: boolean }): Promise<void> {
  const { initPlugin } = await import('../../../sdk/tooling/scaffold/init-plugin.ts');
  const { matrixHosts } = await import('../scaffold-hosts.ts');
  const { manager, script, workflow, hasKit } = initPlugin(dir, matrixHosts);
  const addKit = manager === 'pnpm' ? 'pnpm add --save-dev' : 'npm install --save-dev';
  const next = [...(hasKit ? [] : [`${addKit} dsh-plugin-kit`]), `${manager} run ${script.name}`];
  if (json) {
    printJson({ ok: true, script, workflow, next });
    return;
  }
  const verb = (added: boolean): string => (added ? 'Added' : 'Kept');
  process.stdout.write(
    `${verb(script.added)} the "${script.name}" script in package.json.\n${verb(workflow.added)} ${workflow.path}.\n\n` +
      `Next, in the plugin's folder:\n  ${next.join('\n  ')}\n`,
  );
}

export default {
  order: 15,
  register(program): void {
    program
      .command('init')
      .description('add the test script and a GitHub Actions workflow to an existing plugin')
      .argument('[dir]', 'plugin folder', '.')
      .option('--json', 'write one JSON document to stdout')
      .addHelpText('after', examples('init', 'init packages/notes'))
      .action(init);
  },
} satisfies CommandDefinition;
