import { createHash } from 'node:crypto';
import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { errorMessage } from '../../sdk/contracts/error-message.ts';
import { KitError } from '../../sdk/contracts/kit-error.ts';
import type { HostRuntime } from './host-runtime.ts';
import { cliPackage, hostScope, isDshPart, type PartManifest } from './part-names.ts';

export type HostIdentity = Omit<HostRuntime, 'stateDir'>;

const reinstall = 'Install that runtime again, or name a version and let the kit install it.';

export function readPartManifest(dir: string): PartManifest {
  const path = join(dir, 'package.json');
  try {
    return JSON.parse(new TextDecoder().decode(readFileSync(path))) as PartManifest;
  } catch (cause) {
    throw new KitError('host', `${path} cannot be read: ${errorMessage(cause)}`, reinstall, { cause });
  }
}

/** Node's own search. `require.resolve` would obey `exports`, which may hide package.json, and `NODE_PATH`. */
function findDependency(name: string, from: string): string | undefined {
  const candidate = join(from, 'node_modules', name);
  if (existsSync(join(candidate, 'package.json'))) return realpathSync.native(candidate);
  return dirname(from) === from ? undefined : findDependency(name, dirname(from));
}

/** Follows dependencies as Node will, so the layout does not matter and nested copies are seen. */
function collectParts(packageDir: string): { parts: PartManifest[]; missing: string[] } {
  const dirs = new Set([packageDir]);
  const parts: PartManifest[] = [];
  const missing = new Set<string>();
  for (const dir of dirs) {
    const part = readPartManifest(dir);
    parts.push(part);
    const { dependencies = {}, optionalDependencies = {}, peerDependencies } = part;
    const names = Object.keys({ ...dependencies, ...optionalDependencies, ...peerDependencies });
    for (const name of names.filter((dependency) => dependency.startsWith(hostScope))) {
      const found = findDependency(name, dir);
      if (found) dirs.add(found);
      else if (name in dependencies && !(name in optionalDependencies)) missing.add(name);
    }
  }
  return { parts, missing: [...missing] };
}

function someOf(names: string[]): string {
  const shown = names.slice(0, 3).join(', ');
  return names.length > 3 ? `${shown} and ${names.length - 3} more` : shown;
}

/** `dsh --version` speaks for the CLI package alone, whose caret ranges let it sit on parts of a later release. */
function assertOneRelease(cli: PartManifest, parts: PartManifest[], packageDir: string): void {
  const strays = parts.filter((part) => isDshPart(part.name) && part.version !== cli.version);
  if (strays.length === 0) return;
  const versions = [...new Set(strays.map((part) => part.version))].join(' and ');
  throw new KitError(
    'host',
    `The runtime at ${packageDir} calls itself DSH ${cli.version}, but holds parts of ${versions} ` +
      `(${someOf(strays.map((part) => part.name))}). A result on it would be true of no release.`,
    'Name the version you mean instead of the folder: the kit installs it with every part pinned.',
  );
}

/** Says which DSH the `@deepseek-ai/dsh` package at the real path `packageDir` runs, without running it. */
export function identifyHost(packageDir: string): HostIdentity {
  const manifest = readPartManifest(packageDir);
  const { parts, missing } = collectParts(packageDir);
  if (missing.length > 0) {
    throw new KitError('host', `The runtime at ${packageDir} lacks ${someOf(missing)}.`, reinstall);
  }
  assertOneRelease(manifest, parts, packageDir);

  const script = typeof manifest.bin === 'string' ? manifest.bin : manifest.bin?.dsh;
  if (!script || !existsSync(join(packageDir, script))) {
    throw new KitError('host', `${cliPackage} at ${packageDir} lacks the script of its "dsh" command.`, reinstall);
  }
  const ids = [...new Set(parts.map((part) => `${part.name}@${part.version}`))].toSorted();
  return {
    version: manifest.version,
    fingerprint: createHash('sha256').update(ids.join('\n')).digest('hex').slice(0, 16),
    packageDir,
    cli: join(packageDir, script),
    // Reversed, so that of two copies the one nearer the CLI wins.
    parts: Object.fromEntries(parts.toReversed().map((part) => [part.name, part.version])),
  };
}
