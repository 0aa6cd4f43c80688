import { Command, CommanderError } from 'commander';
import { errorMessage } from '../../sdk/contracts/error-message.ts';
import { KitError } from '../../sdk/contracts/kit-error.ts';
import { runCleanups } from '../../sdk/tooling/cleanup.ts';
import { kitVersion } from '../../sdk/tooling/kit-paths.ts';
import { allCommands } from './all-commands.ts';
import { printJson } from './command.ts';
import { exitOnInterrupt, wasInterrupted } from './interrupt.ts';

function printFailure(thrown: unknown): void {
  const known = thrown instanceof KitError;
  const error = {
    blame: known ? thrown.blame : 'kit',
    message: errorMessage(thrown),
    fix: known ? thrown.fix : 'This is a fault in dsh-plugin-kit. Please report it with the text above.',
  };
  const detail = !known && thrown instanceof Error ? thrown.stack : error.message;
  process.stderr.write(`dsh-kit: ${detail}\nFix: ${error.fix}\n`);
  if (process.argv.includes('--json')) printJson({ ok: false, error });
}

const program = new Command('dsh-kit')
  .description('Build, pack and prove plugins for DeepSeek Harness (DSH).')
  .version(kitVersion())
  .showHelpAfterError('Run with --help for usage.')
  .addHelpText('after', '\nExit codes: 0 no errors; 1 the plugin or log is at fault; 2 usage, environment or host.')
  .exitOverride();
for (const command of allCommands) command.register(program);

exitOnInterrupt();
// A reader such as `head` may close the pipe early, which is no failure of ours.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

try {
  await program.parseAsync();
} catch (thrown) {
  if (thrown instanceof CommanderError) {
    process.exitCode = thrown.exitCode === 0 ? 0 : 2;
    if (thrown.exitCode !== 0 && process.argv.includes('--json')) {
      printJson({ ok: false, error: { blame: 'usage', message: thrown.message, fix: 'Run with --help for usage.' } });
    }
  } else if (!wasInterrupted()) {
    printFailure(thrown);
    process.exitCode = thrown instanceof KitError && thrown.blame === 'plugin' ? 1 : 2;
  }
  await runCleanups();
}
