import { join, resolve } from 'node:path';
import { KitError } from '../../../sdk/contracts/kit-error.ts';
import { collect, examples, printJson, type CommandDefinition } from '../command.ts';
import { printHostProgress } from './hosts.command.ts';

/** Relative to where the user is, so that an installed kit never writes into itself. */
const DEFAULT_FOLDER = 'fixtures';

interface Options {
  host?: string[];
  json?: boolean;
}

async function record({ host, out, json }: Options & { out: string }): Promise<void> {
  const { resolveHost } = await import('../../hosts/resolve-host.ts');
  const recordings = [];
  for (const spec of host ?? [undefined]) {
    const runtime = await resolveHost(spec, { onProgress: printHostProgress });
    // Only now: resolveHost has refused the Node versions on which the harness cannot be imported.
    const { recordHost } = await import('../../recording/record-host.ts');
    const { writeRecording } = await import('../../recording/recording-files.ts');
    const recording = await recordHost(runtime);
    const { version, evidence, sessionFormat } = recording;
    const [folder, scenarios] = [join(resolve(out), version), Object.keys(recording.scenarios)];
    recordings.push({ version, evidence, sessionFormat, folder, scenarios, files: writeRecording(folder, recording) });
    if (!json) process.stdout.write(`Recorded DSH ${version} in ${folder}: ${scenarios.join(', ')}, API surface.\n`);
  }
  if (json) printJson({ ok: true, recordings });
}

async function diff(named: string[], { host = [], dir, json }: Options & { dir: string }): Promise<void> {
  const [from, to, ...more] = [...named, ...host];
  if (more.length > 0) {
    throw new KitError(
      'usage',
      `${more.length + 2} hosts were named.`,
      'Name two to compare, or one to check its lock.',
    );
  }
  const { compareHosts, compareWithLock } = await import('../../recording/compare-fixtures.ts');
  const options = { dir, onProgress: printHostProgress };
  const comparison = await (from === undefined || to === undefined
    ? compareWithLock(from, options)
    : compareHosts(from, to, options));
  process.exitCode = comparison.ok ? 0 : 1;
  if (json) return printJson(comparison);
  const { renderComparison } = await import('../../report/fixtures-terminal.ts');
  process.stdout.write(renderComparison(comparison));
}

export default {
  order: 100,
  register(program): void {
    const fixtures = program
      .command('fixtures')
      .description("Record a host's wire shapes; compare two hosts, or a host with its lock")
      .addHelpText('after', examples('fixtures record --host 0.1.0-rc.8', 'fixtures diff 0.1.0-rc.8 0.1.7-rc.2'));
    fixtures
      .command('record')
      .description('Run fixed scenarios on a real host, and store what it writes and sends')
      .option('--host <version>', 'a version or an installed runtime; may repeat', collect)
      .option('--out <folder>', 'where to put the folder of each version', DEFAULT_FOLDER)
      .option('--json', 'write one JSON document to stdout')
      .addHelpText('after', examples('fixtures record --host 0.1.0-rc.8', 'fixtures record --host ../dsh --out locks'))
      .action(record);
    fixtures
      .command('diff')
      .description('Say which fields changed, and whether that breaks a reader or a writer')
      .argument('[hosts...]', 'two versions, runtimes or fixture folders; or one host, to compare with its lock')
      .option('--host <version>', 'the same as naming it; may repeat', collect)
      .option('--dir <folder>', "your own fixtures, which win over the kit's", DEFAULT_FOLDER)
      .option('--json', 'write one JSON document to stdout')
      .addHelpText(
        'after',
        '\nExits 1 if a change between two hosts breaks something, or if a host differs from its lock.',
      )
      .addHelpText('after', examples('fixtures diff 0.1.0-rc.8 0.1.7-rc.2', 'fixtures diff --host 0.1.0-rc.8 --json'))
      .action(diff);
  },
} satisfies CommandDefinition;
