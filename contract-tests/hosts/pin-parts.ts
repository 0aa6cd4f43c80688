import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import gt from 'semver/functions/gt.js';
import { stringify } from 'yaml';
import { kitPath } from '../../sdk/tooling/kit-paths.ts';
import { hostScope } from './part-names.ts';
import { pnpmInstall, type InstallJob } from './pnpm-install.ts';

function writeSettings(job: InstallJob, overrides: Record<string, string>): void {
  const settings = {
    pnpmfile: kitPath('dist/contract-tests/hosts/pin-parts-hook.entry.js'),
    // Authors test a release on its first day, when pnpm would still hold it back.
    minimumReleaseAgeExclude: [`${hostScope}*`],
    overrides,
  };
  writeFileSync(join(job.projectDir, 'pnpm-workspace.yaml'), stringify(settings));
}

/**
 * Installs a version that has no shipped lockfile. A first pass only resolves, to learn every lower bound that is
 * declared for a Cordis package. The second installs the highest of each, so that there is one copy that suits all.
 */
export async function installPinned(job: InstallJob): Promise<void> {
  job.onProgress({ version: job.version, stage: 'resolving' });
  const bounds: Record<string, string> = {};
  writeSettings(job, {});
  await pnpmInstall(job, ['--no-frozen-lockfile', '--lockfile-only'], (message) => {
    const [name, bound] = JSON.parse(message) as [string, string];
    if (gt(bound, bounds[name] ?? '0.0.0-0')) bounds[name] = bound;
  });

  rmSync(join(job.projectDir, 'pnpm-lock.yaml'));
  writeSettings(job, bounds);
  await pnpmInstall(job, ['--no-frozen-lockfile', '--prefer-offline']);
}
