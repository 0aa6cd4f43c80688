// The stand-in's `dsh` script, after apps/cli/src/{bin,plugin,profile-boot}.ts and packages/boot/app-boot@eb0a43c.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { gateRefusals } from '../../../hosts/version-gate.ts';

export interface StandInOptions {
  version: string;
  realCli: string;
  /** A way in which a host that is newer still could differ. */
  fault?: 'no cookie' | 'other stream' | 'other page';
}

export const TOKEN = 'launch-token';

function incompatibility(manifest: Record<string, unknown>, version: string): string | undefined {
  if (gateRefusals(manifest, version).length === 0) return undefined;
  const plugin = `${String(manifest.name)}@${String(manifest.version)}`;
  return `Plugin ${plugin} is incompatible with dsh ${version}: peerDependencies ${JSON.stringify(manifest.peerDependencies)}. More.`;
}

/** STAND_IN_ADMITS stands for a plugin that was installed before the host was upgraded. */
async function gateInstall(tarball: string, version: string): Promise<void> {
  const { readTarball } = await import('../../../../sdk/tooling/read-tarball.ts');
  const refusal = incompatibility(
    JSON.parse(String(Buffer.from(readTarball(tarball).files.get('package.json') ?? []))),
    version,
  );
  if (!refusal || process.env.STAND_IN_ADMITS) return;
  process.stderr.write(`dsh: installation rejected: ${refusal}\n`);
  process.exit(1);
}

function gateBoot(profile: string, version: string): void {
  if (!existsSync(join(profile, 'package.json'))) return;
  const read = (folder: string) => JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  for (const name of Object.keys(read(profile).dependencies ?? {})) {
    const refusal = incompatibility(read(join(profile, 'node_modules', name)), version);
    if (refusal) process.stderr.write(`dsh: skipping profile bundle "${name}": Error: ${refusal}\n`);
  }
}

export async function runCli({ version, realCli, fault }: StandInOptions): Promise<void> {
  const args = process.argv.slice(2);
  const home = process.env.DSH_HOME ?? '';
  if (args[0] === 'plugin') {
    if (args.includes('add')) await gateInstall(args.at(-1) ?? '', version);
  } else if (args[1] === 'web') {
    gateBoot(join(home, 'profiles', 'web'), version);
    const row = { id: 'stand-in', name: new URL('stand-in-server.ts', import.meta.url).href, config: { fault } };
    writeFileSync(join(home, 'stand-in.yml'), JSON.stringify([{ insert: [row] }]));
    process.argv.splice(4, 0, '--patch', join(home, 'stand-in.yml'));
    const { log } = console;
    // oxlint-disable-next-line no-console -- the real host prints its URL through this
    console.log = (line) => log(String(line).replace(/^dsh web: http\S+/, `$&/?token=${TOKEN}`));
  }
  await import(pathToFileURL(realCli).href);
}
