import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { type Manifest, stringField } from './manifest.ts';

export type PackageManager = 'npm' | 'pnpm';

export function selfAndParents(dir: string): string[] {
  return dir === dirname(dir) ? [dir] : [dir, ...selfAndParents(dirname(dir))];
}

/** The nearest sign at or above a folder decides, since a package in a monorepo has no lockfile of its own. */
export function packageManagerOf(dir: string, manifest: Manifest): PackageManager {
  const declared = stringField(manifest, 'packageManager');
  if (declared !== undefined) return declared.startsWith('pnpm@') ? 'pnpm' : 'npm';
  for (const folder of selfAndParents(dir)) {
    const has = (file: string): boolean => existsSync(join(folder, file));
    if (has('pnpm-lock.yaml')) return 'pnpm';
    if (has('package-lock.json')) return 'npm';
    if (has('pnpm-workspace.yaml')) return 'pnpm';
  }
  return 'npm';
}
