import { homedir } from 'node:os';
import { isAbsolute, join, relative } from 'node:path';
import { KitError } from '../../sdk/contracts/kit-error.ts';
import { Child } from './child.ts';
import { profileDir, type HostSetup } from './host-setup.ts';

const isWindows = process.platform === 'win32';
const INSTALL_TIMEOUT_MS = 600_000;
/** How to reach the user's registry. Nothing here changes which build scripts may run. */
const NETWORK_VARIABLE =
  /^(p?npm_config_(registry|cafile)|(https?|no)_proxy|NODE_EXTRA_CA_CERTS|SSL_CERT_(FILE|DIR))$/i;

export interface CommandResult {
  ok: boolean;
  output: string;
}

function networkEnvironment(): Record<string, string> {
  const inherited = Object.entries(process.env).filter(([name]) => NETWORK_VARIABLE.test(name));
  return {
    ...(Object.fromEntries(inherited) as Record<string, string>),
    // pnpm takes only registries and their logins from this file.
    npm_config_userconfig: process.env.npm_config_userconfig ?? join(homedir(), '.npmrc'),
    pnpm_config_update_notifier: 'false',
  };
}

/**
 * On Windows, 0.1.0 hosts hand pnpm its arguments through cmd.exe with no quotes, so a space in the user's name splits a
 * tarball's path. Newer hosts use no shell, so quotes are no cure. The way from the profile, where pnpm runs, has only
 * names that the kit chose. It must not start with "..", or DSH makes it absolute again.
 */
export function shellProofSpec(target: string, profile: string): string {
  if (!isAbsolute(target) || !/[\s&^%!(),;=]/.test(target)) return target;
  return `file:node_modules/../${relative(profile, target).replaceAll('\\', '/')}`;
}

/** Runs the real `dsh plugin` on the web profile, with the pnpm defaults that a user has. */
export async function runPluginCommand(
  setup: HostSetup,
  verb: 'add' | 'remove' | 'install',
  targets: string[],
): Promise<CommandResult> {
  const { runtime, home, env } = setup;
  const specs = targets.map((target) => (isWindows ? shellProofSpec(target, profileDir(setup, 'web')) : target));
  const child = new Child([runtime.cli, 'plugin', '--profile', 'web', verb, ...specs], {
    name: `dsh plugin ${verb}`,
    cwd: home.workspace,
    env: { ...networkEnvironment(), ...env },
  });
  try {
    return { ok: (await child.within('running', INSTALL_TIMEOUT_MS, child.ended)) === 0, output: child.output };
  } finally {
    await child.stop();
  }
}

/** The same, for callers to whom a failure is not a result. Does nothing for an empty list. */
export async function changePlugins(setup: HostSetup, verb: 'add' | 'remove', targets: string[]): Promise<void> {
  if (targets.length === 0) return;
  const { ok, output } = await runPluginCommand(setup, verb, targets);
  if (!ok) throw new KitError('plugin', `dsh plugin ${verb} failed:\n${output.trim()}`, 'Fix what pnpm reports above.');
}
