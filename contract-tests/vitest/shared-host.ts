import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { PackedPlugin } from '../../sdk/tooling/packed-plugin.ts';
import { createScratch } from '../../sdk/tooling/scratch.ts';
import { chooseHosts } from '../checks/host-choice.ts';
import { requirePatchFile } from '../harness/patch-file.ts';
import { startHost, type StartedHost } from '../harness/start-host.ts';
import { UNSCRIPTED_TEXT } from '../model/scripted-reply.ts';
import { MockNetwork } from './network/network.ts';
import { startRelay } from './network/relay.ts';
import { packInTurn } from './pack-in-turn.ts';
import type { ResolvedOptions } from './suite-options.ts';

/** A host that serves one test after another. */
export interface SharedHost {
  host: StartedHost;
  /** The plugin under test. */
  plugin: PackedPlugin;
  network: MockNetwork;
  /** What the host printed and logged before the first test. */
  bootOutput: string;
  /** Set to have the next test get a new host. */
  isSpoilt?: boolean;
  /** Undoes what a test did. False if that cannot be done, and the next test needs a new host. */
  reset(): Promise<boolean>;
  close(): Promise<void>;
}

interface AgentsContext {
  agents: { list(): { status: string; cancel(cause: object): void; whenIdle(): Promise<void> }[] };
}

async function stopEveryAgent({ agents }: AgentsContext): Promise<void> {
  const busy = agents.list().filter(({ status }) => status !== 'idle');
  for (const agent of busy) agent.cancel({ kind: 'user' });
  await Promise.all(busy.map((agent) => agent.whenIdle()));
}

async function rowStates(host: StartedHost, plugins: PackedPlugin[]): Promise<string> {
  const rows = await Promise.all(plugins.map(({ name }) => host.rows(name)));
  return String(rows.flat().map(({ state }) => state));
}

async function reset(host: StartedHost, plugins: PackedPlugin[], statesAtBoot: string): Promise<boolean> {
  if (!host.isRunning) return false;
  await host.evaluate(stopEveryAgent);
  host.model.clearScripts();
  host.model.requests.length = 0;
  host.model.fallback = { text: UNSCRIPTED_TEXT };
  for (const name of readdirSync(host.workspace)) rmSync(join(host.workspace, name), { recursive: true, force: true });
  if ((await rowStates(host, plugins)) === statesAtBoot) return true;
  for (const { name } of plugins) await host.enable(name);
  return (await rowStates(host, plugins)) === statesAtBoot;
}

export async function bootSharedHost(options: ResolvedOptions): Promise<SharedHost> {
  requirePatchFile(options);
  using scratch = createScratch('vitest');
  const [first, ...others] = options.plugins;
  const plugin = await packInTurn(first, scratch.path);
  const plugins = [plugin, ...(await Promise.all(others.map((spec) => packInTurn(spec, scratch.path))))];

  const network = new MockNetwork();
  network.resetHandlers(options.handlers ?? []);
  const relay = options.handlers && (await startRelay(network, options.env));
  let host: StartedHost | undefined;
  const close = async (): Promise<void> => {
    await host?.close();
    await relay?.[Symbol.asyncDispose]();
  };
  try {
    const started = await startHost({
      ...options,
      plugins: plugins.map(({ tarball }) => tarball),
      host: options.host ?? chooseHosts(plugin)[0],
      env: relay?.env ?? options.env,
    });
    host = started;
    const statesAtBoot = await rowStates(host, plugins);
    // A test may have removed a plugin or hung the host, and whether that is a failure is for the test to say.
    return {
      host,
      plugin,
      network,
      bootOutput: host.journal.transcript,
      close,
      reset: () => reset(started, plugins, statesAtBoot).catch(() => false),
    };
  } catch (thrown) {
    await close();
    throw thrown;
  }
}
