import { errorMessage } from '../../sdk/contracts/error-message.ts';
import { KitError } from '../../sdk/contracts/kit-error.ts';
import type { HostRuntime } from '../hosts/host-runtime.ts';
import { findKnownHost } from '../hosts/known-hosts.ts';
import { startScriptedModel } from '../model/start-scripted-model.ts';
import { listCompileCache } from './compile-cache.ts';
import type { ControlRecord } from './control-record.ts';
import { assertKitSees } from './control-sight.ts';
import { prepareHeadless } from './headless-run.ts';
import type { HostProcess } from './host-process.ts';
import { createHostSetup, profileDir, type HostSetup } from './host-setup.ts';
import { runPluginCommand } from './plugin-command.ts';
import { readProfileManifest } from './profile-manifest.ts';
import { measureSession } from './session-meter.ts';
import { promptWithToolCall } from './standard-turn.ts';
import { TestHost } from './test-host.ts';
import type { Turn } from './turn.ts';

/** A first boot reads every file from a cold disk, and virus scanners read them too. */
const CONTROL_TIMEOUT_MS = 120_000;

function assertCompleted({ outcome, error, toolResults }: Turn): void {
  const failure = error?.message ?? toolResults.find((result) => result.isError)?.text;
  if (outcome !== 'completed' || failure) throw new Error(`A turn ended as "${outcome}": ${failure}`);
}

function loadedPackages(process: HostProcess): Promise<string[]> {
  return process.during('listing its rows', process.call('loadedPackages'));
}

async function controlWeb(host: TestHost): Promise<Pick<ControlRecord, 'webPackages' | 'tools'>> {
  const process = host.prepareProcess();
  try {
    await host.start(process);
    const session = await host.createSession();
    const turn = await promptWithToolCall(host, session);
    assertCompleted(turn);
    await assertKitSees(host, session, turn);
    const webPackages = await loadedPackages(process);
    await host.settle();
    await host.restart();
    await session.history();
    await measureSession(host, session);
    assertCompleted(await session.prompt('Once more.'));
    return { webPackages, tools: session.requests[0]?.tools.map((tool) => tool.name) ?? [] };
  } finally {
    await host.stop();
  }
}

async function controlHeadless(setup: HostSetup, host: TestHost): Promise<string[]> {
  const process = prepareHeadless(setup, host.journal);
  const packages = Promise.withResolvers<string[]>();
  // The run ends with its turn, so its rows are read while it waits for the model.
  host.model.script(async () => {
    packages.resolve(await loadedPackages(process));
    return { text: 'Hello.' };
  });
  try {
    await process.start();
    const loaded = await process.during('starting', packages.promise);
    const status = await process.child.within('running a task', setup.timeoutMs, process.child.ended);
    if (status !== 0) throw new Error(`The headless profile exited (${status}).\n${process.child.output}`);
    return loaded;
  } finally {
    await process.kill();
  }
}

function controlFix({ version }: HostRuntime): string {
  const fix =
    'Choose another host with --host. If this is a runtime folder, let the kit install that version with its pins.';
  if (findKnownHost(version)?.evidence === 'recorded') return fix;
  return `${fix} The kit's driver has never been run against this version, so the fault may be the kit's: please report it.`;
}

/** Takes a host with no plugin through what the live contracts will ask of it. */
export async function runControl(runtime: HostRuntime): Promise<ControlRecord> {
  await using model = await startScriptedModel();
  using setup = createHostSetup(runtime, model.url, { timeoutMs: CONTROL_TIMEOUT_MS });
  const host = new TestHost(setup, model);
  try {
    const { ok, output } = await runPluginCommand(setup, 'install', []);
    if (!ok) throw new Error(`"dsh plugin" does not work.\n${output}`);
    const web = await controlWeb(host);
    const headlessPackages = await controlHeadless(setup, host);
    return {
      ...web,
      headlessPackages,
      webBundles: readProfileManifest(profileDir(setup, 'web')).dsh.profile.bundles,
      headlessBundles: readProfileManifest(profileDir(setup, 'headless')).dsh.profile.bundles,
      compiledFiles: listCompileCache(runtime),
    };
  } catch (thrown) {
    throw new KitError(
      'host',
      `DSH ${runtime.version} fails with no plugin installed, so it cannot judge one. ${errorMessage(thrown)}`,
      controlFix(runtime),
      { cause: thrown },
    );
  }
}
