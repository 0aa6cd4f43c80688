import { readFileSync } from 'node:fs';
import { join } from 'node:path';

/** The package.json of a profile, as `dsh plugin` keeps it. */
export interface ProfileManifest {
  dependencies?: Record<string, string>;
  dsh: { profile: { bundles: string[] } };
}

export function readProfileManifest(profileFolder: string): ProfileManifest {
  return JSON.parse(readFileSync(join(profileFolder, 'package.json'), 'utf8')) as ProfileManifest;
}
