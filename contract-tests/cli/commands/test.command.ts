import { InvalidArgumentError } from 'commander';
import { examples, type CommandDefinition } from '../command.ts';
import { addVariable } from '../env-option.ts';
import { wasInterrupted } from '../interrupt.ts';
import { finishWith, withReportOptions, type ReportOptions } from '../report-options.ts';
import { printHostProgress } from './hosts.command.ts';

const MAX_TIMEOUT_SECONDS = 3600;

interface Options extends ReportOptions {
  browser: boolean;
  patch?: string;
  env?: Record<string, string>;
  timeout?: number;
}

function parseTimeout(text: string): number {
  const seconds = Number(text);
  if (seconds > 0 && seconds <= MAX_TIMEOUT_SECONDS) return seconds * 1000;
  throw new InvalidArgumentError(`Give a number of seconds, up to ${MAX_TIMEOUT_SECONDS}.`);
}

async function test(plugins: string[], options: Options): Promise<void> {
  const { testPlugins } = await import('../../checks/test-plugins.ts');
  const { host: hosts, timeout: timeoutMs } = options;
  const screenshots = options.html !== undefined;
  const report = await testPlugins(plugins, {
    ...options,
    hosts,
    timeoutMs,
    screenshots,
    onHostProgress: printHostProgress,
  });
  // The hosts of an interrupted run were stopped by us, which says nothing about the plugin.
  if (!wasInterrupted()) await finishWith(report, plugins, options);
}

export default {
  order: 60,
  register(program): void {
    withReportOptions(program.command('test'))
      .description('check a plugin, then prove it on a real DSH host')
      .option('--no-browser', 'skip the contracts that need a browser')
      .option('--patch <file>', 'loader patches for the host, such as the config that the plugin needs')
      .option('--env <NAME=value>', "a variable for the host's environment; may repeat", addVariable)
      .option('--timeout <seconds>', 'the limit on each boot, turn and call (default: 30)', parseTimeout)
      .addHelpText(
        'after',
        examples(
          'test',
          'test my-plugin.tgz --host 0.1.0-rc.8 --no-browser --json',
          'test --html report.html --junit junit.xml',
        ),
      )
      .action(test);
  },
} satisfies CommandDefinition;
