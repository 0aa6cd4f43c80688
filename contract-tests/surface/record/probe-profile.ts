import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { kitPath } from '../../../sdk/tooling/kit-paths.ts';
import { Child } from '../../harness/child.ts';
import { createIsolatedHome } from '../../harness/isolated-home.ts';
import type { HostRuntime } from '../../hosts/host-runtime.ts';
import { startScriptedModel } from '../../model/start-scripted-model.ts';
import type { ProfileReport } from './surface-probe.entry.ts';

const PROBE = 'dist/contract-tests/surface/record/surface-probe.entry.js';
const BOOT_LIMIT_MS = 120_000;
const ARGUMENTS = { web: ['--no-open', '--port', '0'], headless: ['Wait.'] };

/** Boots a profile as it ships. The test harness will not do here, because it switches some rows off. */
export async function probeProfile(runtime: HostRuntime, profile: keyof typeof ARGUMENTS): Promise<ProfileReport> {
  await using model = await startScriptedModel();
  // A headless host exits when its task is answered.
  model.script({ stall: true });
  using home = createIsolatedHome(model.url);
  const patch = join(home.root, 'probe.yml');
  writeFileSync(
    patch,
    JSON.stringify([{ insert: [{ id: 'surface-probe', name: pathToFileURL(kitPath(PROBE)).href }] }]),
  );
  const child = new Child([runtime.cli, '--profile', profile, '--patch', patch, ...ARGUMENTS[profile]], {
    name: `The ${profile} host`,
    cwd: home.workspace,
    env: home.env,
    ipc: true,
  });
  try {
    const [report] = await child.during('listing what it offers', BOOT_LIMIT_MS, once(child.process, 'message'));
    return report as ProfileReport;
  } finally {
    child.kill();
    await child.ended;
  }
}
