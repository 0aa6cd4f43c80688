import { existsSync } from 'node:fs';
import clean from 'semver/functions/clean.js';
import { KitError } from '../../sdk/contracts/kit-error.ts';
import { knownHosts } from './known-hosts.ts';

export type HostSpec = { version: string } | { path: string };

/** Reads what follows `--host`. A version wins over a folder of the same name, which `./` selects. */
export function parseHostSpec(spec: string): HostSpec {
  const version = clean(spec);
  if (version) return { version };
  if (/[\\/]|\.asar$/i.test(spec) || existsSync(spec)) return { path: spec };
  throw new KitError(
    'usage',
    `${JSON.stringify(spec)} is neither an exact DSH version nor a folder. Tags and ranges name no one host.`,
    `Name an installed runtime or a version. Known: ${knownHosts.map((host) => host.version).join(', ')}.`,
  );
}
