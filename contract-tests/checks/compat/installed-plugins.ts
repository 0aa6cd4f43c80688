// Reads a user's DSH home, and never writes to it.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { globSync } from 'tinyglobby';
import { errorMessage } from '../../../sdk/contracts/error-message.ts';
import { objectField, readManifest, stringField } from '../../../sdk/tooling/manifest.ts';
import type { PackedPlugin } from '../../../sdk/tooling/packed-plugin.ts';

export interface InstalledProfile {
  plugins: PackedPlugin[];
  /** Plugins that the profile lists and that cannot be read. */
  unreadable: { name: string; reason: string }[];
  /** The host versions that the user has allowed each `name@version` to run on, in spite of its range. */
  exemptions: Record<string, unknown>;
}

/** The checks read these, and ask of other files only whether they exist. */
const READ = /\.([cm]?js|json|map|ya?ml)$/;

/** Where the host keeps its home: `DSH_HOME`, in which it expands `~`, or else `~/.dsh`. */
export function userDshHome(): string {
  const configured = process.env.DSH_HOME?.trim() ? process.env.DSH_HOME : '~/.dsh';
  return resolve(configured.replace(/^~(?=$|[\\/])/, homedir));
}

export function profileNames(dshHome: string): string[] {
  const folder = join(dshHome, 'profiles');
  const names = existsSync(folder) ? readdirSync(folder) : [];
  return names.filter((name) => existsSync(join(folder, name, 'package.json'))).toSorted();
}

function readInstalled(dir: string, name: string): PackedPlugin {
  const manifest = readManifest(dir);
  const paths = globSync('**', {
    cwd: dir,
    dot: true,
    ignore: ['**/node_modules/**', '.git/**'],
    followSymbolicLinks: false,
  });
  const files = new Map(
    paths.map((path) => [path, READ.test(path) ? readFileSync(join(dir, path)) : new Uint8Array()]),
  );
  return { tarball: dir, name, version: stringField(manifest, 'version') ?? '0.0.0', manifest, files };
}

function readExemptions(dir: string): Record<string, unknown> {
  try {
    return objectField({ all: JSON.parse(readFileSync(join(dir, 'compatibility.json'), 'utf8')) }, 'all');
  } catch {
    // Most profiles have no such file, and one that cannot be read exempts nothing.
    return {};
  }
}

/** The plugins that the user added to a profile and that it mounts. The host's own bundles are no dependencies of it. */
export function readProfile(dshHome: string, profile: string): InstalledProfile {
  const dir = join(dshHome, 'profiles', profile);
  const manifest = readManifest(dir);
  const bundles = [objectField(objectField(manifest, 'dsh'), 'profile').bundles].flat();
  const installed: InstalledProfile = { plugins: [], unreadable: [], exemptions: readExemptions(dir) };
  for (const name of Object.keys(objectField(manifest, 'dependencies')).filter((added) => bundles.includes(added))) {
    try {
      installed.plugins.push(readInstalled(join(dir, 'node_modules', name), name));
    } catch (error) {
      installed.unreadable.push({ name, reason: errorMessage(error) });
    }
  }
  return installed;
}
