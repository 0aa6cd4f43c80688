import { resolve } from 'node:path';
import { type CommandDefinition, examples, printJson } from '../command.ts';

interface DoctorOptions {
  host?: string;
  home?: string;
  profile?: string;
  json?: boolean;
}

async function doctor({ host, home, profile, json }: DoctorOptions): Promise<void> {
  const { knownHosts } = await import('../../hosts/known-hosts.ts');
  const { diagnoseUpgrade } = await import('../../checks/compat/diagnose-upgrade.ts');
  const { userDshHome } = await import('../../checks/compat/installed-plugins.ts');
  const { versionOfHost } = await import('../../checks/compat/version-of-host.ts');
  const diagnosis = await diagnoseUpgrade({
    dshHome: home === undefined ? userDshHome() : resolve(home),
    host: host === undefined ? (knownHosts.at(-1) ?? knownHosts[0]).version : versionOfHost(host),
    profile,
  });
  process.exitCode = diagnosis.ok ? 0 : 1;
  if (json) return printJson(diagnosis);
  const { renderDiagnosis } = await import('../../report/compat-doctor-terminal.ts');
  process.stdout.write(renderDiagnosis(diagnosis));
}

export default {
  order: 80,
  register(program): void {
    program
      .command('doctor')
      .description('say whether your plugins and sessions survive a DSH upgrade; only reads')
      .option('--host <version>', 'the version or installed runtime to upgrade to (default: the newest known)')
      .option('--profile <name>', 'only this profile (default: all)')
      .option('--home <folder>', 'the DSH home (default: DSH_HOME, or ~/.dsh)')
      .option('--json', 'write one JSON document to stdout')
      .addHelpText('after', examples('doctor', 'doctor --host 0.2.0-rc.2 --profile desktop'))
      .action(doctor);
  },
} satisfies CommandDefinition;
