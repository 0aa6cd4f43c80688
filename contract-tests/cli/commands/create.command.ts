import { relative, resolve } from 'node:path';
import { Option } from 'commander';
import { KitError } from '../../../sdk/contracts/kit-error.ts';
import type { PackageManager } from '../../../sdk/tooling/package-manager.ts';
import { type CommandDefinition, examples, printJson } from '../command.ts';
import type { Answers } from '../create-questions.ts';

interface CreateOptions {
  template?: string;
  name?: string;
  packageManager?: PackageManager;
  install: boolean;
  yes?: boolean;
  json?: boolean;
}

const CANCELLED = 130;

async function settle(dir: string | undefined, options: CreateOptions): Promise<Answers | undefined> {
  const { name, template, packageManager: manager, yes, json } = options;
  const launchedBy: PackageManager = process.env.npm_config_user_agent?.startsWith('pnpm/') ? 'pnpm' : 'npm';
  const defaults = { template: 'tool', manager: launchedBy };
  if (!yes && !json && process.stdin.isTTY && process.stdout.isTTY) {
    const { askForMissing } = await import('../create-questions.ts');
    return askForMissing({ dir, name, template, manager }, defaults);
  }
  if (!dir) throw new KitError('usage', 'No folder was named.', 'Name one: dsh-kit create my-plugin --yes');
  const { packageNameFor } = await import('../../../sdk/tooling/scaffold/package-name.ts');
  return {
    dir,
    name: name ?? packageNameFor(dir),
    template: template ?? defaults.template,
    manager: manager ?? defaults.manager,
  };
}

async function nextCommands({ dir, manager }: Answers, installed: boolean): Promise<string[]> {
  const { shellQuote } = await import('../../../sdk/tooling/shell-quote.ts');
  return [
    ...(relative('.', dir) === '' ? [] : [`cd ${shellQuote(dir.startsWith('-') ? `./${dir}` : dir)}`]),
    ...(installed ? [] : [`${manager} install`]),
    `${manager} run dev`,
    `${manager} test`,
    `${manager} run package`,
  ];
}

async function create(folder: string | undefined, options: CreateOptions): Promise<void> {
  const answers = await settle(folder, options);
  if (!answers) {
    process.stderr.write('dsh-kit: cancelled; nothing was written.\n');
    process.exitCode = CANCELLED;
    return;
  }
  const { createPlugin, installDependencies } = await import('../../../sdk/tooling/scaffold/create-plugin.ts');
  const { knownHostRange, matrixHosts } = await import('../scaffold-hosts.ts');
  const { name, template, manager } = answers;
  const dir = resolve(answers.dir);
  const hostRange = knownHostRange();
  const files = await createPlugin({ ...answers, dir, hostRange, hosts: matrixHosts({ engines: { dsh: hostRange } }) });
  if (!options.json) process.stdout.write(`Created ${name} from the ${template} template in ${dir}.\n`);
  if (options.install) {
    process.stderr.write(`Installing its dependencies with ${manager}…\n`);
    await installDependencies(dir, manager);
  }
  const next = await nextCommands(answers, options.install);
  if (options.json) printJson({ ok: true, dir, name, template, files, next });
  else process.stdout.write(`\nNext, see it in DSH, test it, and pack it for Desktop:\n  ${next.join('\n  ')}\n`);
}

export default {
  order: 10,
  register(program): void {
    program
      .command('create')
      .description('start a new plugin from a template, and install its dependencies')
      .argument('[dir]', 'folder for the plugin')
      .option('--template <name>', 'tool (the default), route, ui or context')
      .option('--name <package>', "package name, which may be scoped (default: the folder's)")
      .addOption(new Option('--package-manager <name>', 'default: the one that runs this').choices(['npm', 'pnpm']))
      .option('--no-install', 'only write the files')
      .option('-y, --yes', 'ask nothing, and take the defaults')
      .option('--json', 'write one JSON document to stdout')
      .addHelpText('after', examples('create', 'create notes --template tool --name @acme/dsh-notes --yes'))
      .action(create);
  },
} satisfies CommandDefinition;
