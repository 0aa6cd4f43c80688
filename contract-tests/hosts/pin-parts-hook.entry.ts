// The pnpmfile of a host install. pnpm's overrides take no patterns, and the names of the parts are not known ahead.
import minVersion from 'semver/ranges/min-version.js';
import validRange from 'semver/ranges/valid.js';
import { isCordisPart, isDshPart, type PartManifest } from './part-names.ts';

interface HookContext {
  log(message: string): void;
}

function readPackage(manifest: PartManifest, context: HookContext): PartManifest {
  // The project has no name. Others' packages may declare ranges far older than the host.
  if (!isDshPart(manifest.name ?? '') && !isCordisPart(manifest.name ?? '')) return manifest;

  for (const ranges of [manifest.dependencies, manifest.optionalDependencies, manifest.peerDependencies]) {
    if (!ranges) continue;
    for (const [name, range] of Object.entries(ranges)) {
      // The CLI is asked for by its exact version, and so each part hands that version on.
      if (isDshPart(name) && isDshPart(manifest.name)) ranges[name] = manifest.version;
      const bound = isCordisPart(name) && validRange(range) ? minVersion(range)?.version : undefined;
      // A range such as `*` states no lower bound.
      if (bound === undefined || bound === '0.0.0') continue;
      ranges[name] = bound;
      context.log(JSON.stringify([name, bound]));
    }
  }
  return manifest;
}

export const hooks = { readPackage };
