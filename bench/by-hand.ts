import { tmpdir } from 'node:os';
import { Child } from '../contract-tests/harness/child.ts';
import { connectDottedRpc } from '../contract-tests/harness/driver/dotted-rpc-driver.ts';
import { createIsolatedHome, type IsolatedHome } from '../contract-tests/harness/isolated-home.ts';
import type { HostRuntime } from '../contract-tests/hosts/host-runtime.ts';

const LIMIT_MS = 120_000;

function dsh(runtime: HostRuntime, home: IsolatedHome, ...args: string[]): Child {
  // A user's temporary folder lasts, and with it the compile cache that pnpm keeps there.
  const env = { ...home.env, TMPDIR: tmpdir(), pnpm_config_update_notifier: 'false' };
  return new Child([runtime.cli, ...args], { name: `dsh ${args[0]}`, cwd: home.workspace, env });
}

export async function pluginCommand(runtime: HostRuntime, home: IsolatedHome, ...args: string[]): Promise<void> {
  const child = dsh(runtime, home, 'plugin', '--profile', 'web', ...args);
  if ((await child.ended) !== 0) throw new Error(child.output);
}

/** Boots the plain CLI, with no probe and no compile cache, does `work` and stops it. */
export async function withWebHost(
  runtime: HostRuntime,
  home: IsolatedHome,
  work: (url: URL) => Promise<unknown>,
): Promise<void> {
  const child = dsh(runtime, home, 'web', '--no-open', '--port', '0');
  const printed = new Promise<string>((resolve) => {
    child.process.stdout?.on('data', () => {
      const url = /dsh web: (\S+)\s/.exec(child.output)?.[1];
      if (url) resolve(url);
    });
  });
  try {
    await child.during(
      'working',
      LIMIT_MS,
      printed.then((url) => work(new URL(url))),
    );
  } finally {
    await child.stop();
  }
}

export async function oneTurn(url: URL, workspace: string): Promise<void> {
  const ended = Promise.withResolvers<void>();
  const driver = await connectDottedRpc(url, {
    onEvent: (_session, { event }) => event.type === 'turn/end' && ended.resolve(),
    onApproval: () => undefined,
  });
  await driver.prompt(await driver.createSession(workspace), [{ type: 'text', text: 'Hello.' }]);
  await ended.promise;
  driver.close();
}

/** What an author does without the kit: fresh home, add, boot, one turn, stop, remove, boot, stop. */
export async function checkByHand(
  runtime: HostRuntime,
  modelUrl: string,
  plugin: { name: string; tarball: string },
): Promise<void> {
  using home = createIsolatedHome(modelUrl);
  await pluginCommand(runtime, home, 'add', plugin.tarball);
  await withWebHost(runtime, home, (url) => oneTurn(url, home.workspace));
  await pluginCommand(runtime, home, 'remove', plugin.name);
  await withWebHost(runtime, home, async (url) => (await fetch(url)).text());
}
