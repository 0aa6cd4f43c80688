import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { HostRuntime } from '../../../hosts/host-runtime.ts';
import type { StandInOptions } from './stand-in-cli.ts';

export const STAND_IN_VERSION = '0.1.7-rc.2';

/**
 * Writes a stand-in for a newer host into a folder, and gives the path to name as `--host`. It is the real 0.1.0-rc.8
 * behind the login, API and version gate that upstream's source describes, so its logs are still format 0.
 */
export function writeStandIn(folder: string, real: HostRuntime, fault?: StandInOptions['fault']): string {
  const packageDir = join(folder, 'dsh');
  mkdirSync(packageDir, { recursive: true });
  symlinkSync(dirname(dirname(real.packageDir)), join(folder, 'node_modules'), 'junction');
  const manifest = { name: '@deepseek-ai/dsh', version: STAND_IN_VERSION, type: 'module', bin: { dsh: 'bin.js' } };
  const options: StandInOptions = { version: STAND_IN_VERSION, realCli: real.cli, fault };
  const cli = JSON.stringify(new URL('stand-in-cli.ts', import.meta.url));
  writeFileSync(join(packageDir, 'package.json'), JSON.stringify(manifest));
  writeFileSync(
    join(packageDir, 'bin.js'),
    `import { runCli } from ${cli};\nif (import.meta.main) await runCli(${JSON.stringify(options)});\n`,
  );
  return packageDir;
}
