import { examples, type CommandDefinition } from '../command.ts';
import { finishWith, withReportOptions, type ReportOptions } from '../report-options.ts';

export default {
  order: 50,
  register(program): void {
    withReportOptions(program.command('check'))
      .description('check what a plugin ships, running none of its code and needing no host')
      .addHelpText(
        'after',
        examples('check', 'check my-plugin.tgz --host 0.2.0-rc.2 --strict', 'check --sarif results.sarif'),
      )
      .action(async (plugins: string[], options: ReportOptions) => {
        const { checkPlugins } = await import('../../checks/check-plugins.ts');
        await finishWith(await checkPlugins(plugins, { ...options, hosts: options.host }), plugins, options);
      });
  },
} satisfies CommandDefinition;
