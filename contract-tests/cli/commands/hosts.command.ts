import { KitError } from '../../../sdk/contracts/kit-error.ts';
import { describeProgress, type HostProgress } from '../../hosts/host-progress.ts';
import { examples, printJson, type CommandDefinition } from '../command.ts';

interface Options {
  json?: boolean;
}

/** Shows an install on stderr: a counter on a terminal, a line for each quarter in a log. */
export function printHostProgress(progress: HostProgress): void {
  const text = describeProgress(progress);
  if (process.stderr.isTTY) {
    const counting = progress.stage === 'downloading' && progress.done < progress.total;
    process.stderr.write(`\r\u001B[K${text}${counting ? '' : '\n'}`);
  } else if (progress.stage !== 'downloading' || progress.done % Math.ceil(progress.total / 4) === 0) {
    process.stderr.write(`${text}\n`);
  }
}

function printLines(lines: string[]): void {
  process.stdout.write(lines.map((line) => `${line}\n`).join(''));
}

async function install(specs: string[], { json }: Options): Promise<void> {
  const { resolveHost } = await import('../../hosts/resolve-host.ts');
  const hosts = [];
  for (const spec of specs.length > 0 ? specs : [undefined]) {
    const runtime = await resolveHost(spec, { onProgress: printHostProgress });
    // Only now: resolveHost has refused the Node versions on which the harness cannot be imported.
    const { ensureControlBoot } = await import('../../harness/control-boot.ts');
    await ensureControlBoot(runtime);
    const { version, fingerprint, packageDir, cli } = runtime;
    hosts.push({ version, fingerprint, packageDir, cli });
    if (!json) printLines([`DSH ${version} is ready: ${packageDir}`]);
  }
  if (json) printJson({ ok: true, hosts });
}

async function list({ json }: Options): Promise<void> {
  const { listCachedHosts } = await import('../../hosts/cached-hosts.ts');
  const { hostsDir } = await import('../../hosts/host-cache.ts');
  const { findKnownHost, knownHosts } = await import('../../hosts/known-hosts.ts');
  const installed = listCachedHosts();
  if (json) return printJson({ ok: true, cache: hostsDir(), installed, known: knownHosts });

  const versions = new Set([...knownHosts, ...installed].map((host) => host.version));
  const rows = [...versions].map((version) => {
    const known = findKnownHost(version);
    const cached = installed.find((host) => host.version === version);
    const state = cached?.inUse ? 'in use' : 'installed';
    return [version, String(known?.sessionFormat ?? '?'), known?.evidence ?? 'none', cached ? state : ''];
  });
  const table = [['Version', 'Session format', 'Evidence', 'Cache'], ...rows];
  const lines = table.map((cells) => cells.map((cell) => cell.padEnd(15)).join(' '));
  printLines([...lines.map((line) => line.trimEnd()), '', `Cache: ${hostsDir()}`]);
}

async function prune(versions: string[], { json }: Options): Promise<void> {
  const { listCachedHosts, pruneHosts } = await import('../../hosts/cached-hosts.ts');
  const cached = listCachedHosts().map((host) => host.version);
  const absent = versions.filter((version) => !cached.includes(version));
  if (absent.length > 0) {
    const fix = `Nothing was removed. The cache holds: ${cached.join(', ') || 'no host'}.`;
    throw new KitError('usage', `${absent.join(', ')}: no such host in the cache.`, fix);
  }
  const { removed, inUse } = await pruneHosts(versions);
  if (json) return printJson({ ok: true, removed, inUse });
  const lines = [
    ...removed.map((version) => `Removed DSH ${version}`),
    ...inUse.map((version) => `Kept DSH ${version}: it is in use`),
  ];
  printLines(lines.length > 0 ? lines : ['The cache holds no host.']);
}

const command: CommandDefinition = {
  order: 110,
  register(program) {
    const hosts = program
      .command('hosts')
      .description('Install, list and prune the DSH versions that tests run on')
      .addHelpText('after', examples('hosts install 0.1.0-rc.8', 'hosts list', 'hosts prune'));
    hosts
      .command('install')
      .description('Install hosts into the cache and see that they boot')
      .argument('[hosts...]', 'exact versions or runtime folders (default: the newest live-verified version)')
      .option('--json', 'print one JSON document')
      .addHelpText('after', examples('hosts install', 'hosts install 0.1.0-rc.8 --json'))
      .action(install);
    hosts
      .command('list')
      .description('Show the known versions and which are installed')
      .option('--json', 'print one JSON document')
      .addHelpText('after', examples('hosts list'))
      .action(list);
    hosts
      .command('prune')
      .description('Remove cached hosts that are not in use')
      .argument('[versions...]', 'the versions to remove (default: all)')
      .option('--json', 'print one JSON document')
      .addHelpText('after', examples('hosts prune', 'hosts prune 0.1.0-rc.8'))
      .action(prune);
  },
};

export default command;
