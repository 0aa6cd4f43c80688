import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { registerCleanup } from '../../sdk/tooling/cleanup.ts';
import { pnpmCli } from '../../sdk/tooling/pnpm.ts';
import type { OnHostProgress } from './host-progress.ts';
import { explainInstallFailure } from './install-failure.ts';
import { parsePnpmEvent, type PnpmEvent } from './pnpm-event.ts';
import { usersRegistrySettings } from './registry-settings.ts';

export interface InstallJob {
  version: string;
  /** Holds package.json, and becomes the cached host. */
  projectDir: string;
  /** For what is not kept. */
  workDir: string;
  onProgress: OnHostProgress;
}

function installArguments({ workDir }: InstallJob): string[] {
  return [
    'install',
    '--reporter=ndjson',
    // The host's native parts are prebuilt.
    '--ignore-scripts',
    // Real folders, as npm lays them out for users. They survive the rename into the cache on Windows too.
    '--config.node-linker=hoisted',
    '--config.auto-install-peers=true',
    '--config.strict-peer-dependencies=false',
    '--config.update-notifier=false',
    // With pnpm's own pauses, being offline takes over a minute to report.
    '--config.fetch-retry-mintimeout=500',
    '--config.fetch-retry-maxtimeout=3000',
    // A private store, dropped afterwards: pruning a host then frees its space, and a plugin that writes into the
    // host cannot reach the user's other projects through hard links.
    `--store-dir=${join(workDir, 'store')}`,
    `--config.cache-dir=${join(workDir, 'metadata')}`,
  ];
}

function progressReporter({ version, onProgress }: InstallJob): (event: PnpmEvent) => void {
  let total = 0;
  let done = 0;
  return (event) => {
    if (event.name === 'pnpm:stats' && event.added) {
      total = event.added;
      onProgress({ version, stage: 'downloading', done, total });
    } else if (event.name === 'pnpm:progress' && event.status === 'imported') {
      done += 1;
      onProgress({ version, stage: 'downloading', done, total: Math.max(total, done) });
    } else if (event.name === 'pnpm:request-retry') {
      onProgress({ version, stage: 'retrying', reason: event.error?.code ?? 'no answer' });
    }
  };
}

/** Runs the kit's own pnpm in the job's project. `onHookLog` gets what a pnpmfile logs. */
export async function pnpmInstall(
  job: InstallJob,
  flags: string[],
  onHookLog?: (message: string) => void,
): Promise<void> {
  const npmrc = join(job.projectDir, '.npmrc');
  writeFileSync(npmrc, usersRegistrySettings(), { mode: 0o600 });
  const pnpm = execa(process.execPath, [pnpmCli(), ...installArguments(job), ...flags], {
    cwd: job.projectDir,
    stdin: 'ignore',
    buffer: { stdout: false },
    reject: false,
  });
  const stop = registerCleanup(async () => {
    pnpm.kill();
    await pnpm;
    // Tokens must not stay in a cache, which CI systems upload.
    rmSync(npmrc, { force: true });
  });
  const report = progressReporter(job);
  let failure: PnpmEvent | undefined;
  try {
    for await (const line of pnpm) {
      const event = parsePnpmEvent(line);
      report(event);
      if (event.name === 'pnpm:hook' && event.message) onHookLog?.(event.message);
      if (event.level === 'error') failure = event;
    }
    const result = await pnpm;
    if (result.failed) throw explainInstallFailure(job.version, failure ?? { message: result.message });
  } finally {
    await stop();
  }
}
