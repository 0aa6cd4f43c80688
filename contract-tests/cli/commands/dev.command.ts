import { realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import { InvalidArgumentError } from 'commander';
import type { DevHostOptions } from '../../dev/open-dev-host.ts';
import { collect, type CommandDefinition, examples } from '../command.ts';
import { addVariable } from '../env-option.ts';
import { wasInterrupted } from '../interrupt.ts';
import { printHostProgress } from './hosts.command.ts';

interface Options extends DevHostOptions {
  host?: string;
}

function parsePort(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw new InvalidArgumentError('Give a port number, up to 65535.');
}

async function dev(folder: string, options: Options): Promise<void> {
  const { readManifest } = await import('../../../sdk/tooling/manifest.ts');
  const { checkDevOptions } = await import('../../dev/check-options.ts');
  const { defaultHostFor } = await import('../../hosts/select-host.ts');
  const { resolveHost } = await import('../../hosts/resolve-host.ts');
  const manifest = readManifest(resolve(folder));
  await checkDevOptions(options);
  const host = options.host ?? (process.env.DSH_TEST_RUNTIME_ROOT ? undefined : defaultHostFor(manifest));
  const runtime = await resolveHost(host, { onProgress: printHostProgress });

  // Imported only now that the Node version has been checked.
  const { runDev } = await import('../../dev/run-dev.ts');
  const { createDevRenderer } = await import('../../report/dev-terminal.ts');
  const render = createDevRenderer(options.realModel ?? false);
  await runDev({ dir: realpathSync(folder), manifest, runtime }, options, (event) => {
    // The host of an interrupted run was stopped by us.
    if (!wasInterrupted()) process.stdout.write(`${render(event)}\n`);
  });
}

export default {
  order: 20,
  register(program): void {
    program
      .command('dev')
      .description('run a plugin in a real DSH host, and reload it on each save')
      .argument('[dir]', "the plugin's folder", '.')
      .option('--host <version or path>', 'the host to run (default: as for test)')
      .option('--port <number>', 'the port of the web UI (default: a free one)', parsePort)
      .option('--with <plugin>', 'another plugin that this one needs; may repeat', collect)
      .option('--patch <file>', 'loader patches for the host, such as the config that the plugin needs')
      .option('--env <NAME=value>', "a variable for the host's environment; may repeat", addVariable)
      .option('--real-model', 'send turns to your own model, with the key in DEEPSEEK_API_KEY')
      .addHelpText('after', examples('dev', 'dev my-plugin --port 4100 --real-model'))
      .action(dev);
  },
} satisfies CommandDefinition;
