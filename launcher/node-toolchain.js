import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { attempt, fail, run, say } from './child.js';
import { projectPath, toolchainPath } from './paths.js';
import { withSetupLock } from './setup-lock.js';

const prefix = toolchainPath('node');
const node = process.platform === 'win32' ? join(prefix, 'node.exe') : join(prefix, 'bin', 'node');
/** Written last, so that an interrupted download is not taken for a Node. */
const completeMarker = join(prefix, '.complete');

/** The range of the default host in known-hosts.ts, which cannot be imported yet. A test holds the two together. */
export function isNodeRecentEnough(version) {
  const [major, minor] = version.split('.').map(Number);
  return major >= 24 || (major === 22 && minor >= 19);
}

async function ensureToolchain() {
  if (existsSync(completeMarker) && existsSync(node)) return;
  say(`DSH does not run on Node ${process.versions.node}. Getting Node 24 from conda-forge into ${prefix}`);
  rmSync(prefix, { recursive: true, force: true });
  // Where micromamba is a shell function, this variable names the program behind it.
  const micromamba = process.env.MAMBA_EXE || 'micromamba';
  const places = ['--root-prefix', toolchainPath('mamba'), '--prefix', prefix];
  const source = ['--override-channels', '--channel', 'conda-forge', 'nodejs=24'];
  const code = await attempt([micromamba, 'create', '--yes', '--quiet', ...places, ...source], { chatter: true });
  if (code === undefined) {
    fail(
      'micromamba was not found. Install one of these, then run the command again:\n' +
        '  Node 24: https://nodejs.org/en/download\n' +
        '  micromamba: https://mamba.readthedocs.io/en/latest/installation/micromamba-installation.html',
    );
  }
  if (code !== 0)
    fail('micromamba could not get Node 24; its reason is above. Try again, or install Node 24 yourself.');
  writeFileSync(completeMarker, '');
}

/** Runs the launcher again on Node 24, which everything it starts then finds first on PATH. */
export async function rerunOnToolchain(args) {
  if (process.execPath === node) fail(`${node} is too old. Delete ${toolchainPath()} and run the command again.`);
  await withSetupLock(ensureToolchain);
  // Set in place, because Windows spells the name in several ways.
  process.env.PATH = [dirname(node), process.env.PATH].join(delimiter);
  await run([node, projectPath('launcher.js'), ...args]);
}
