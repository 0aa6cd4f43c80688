import { HostFailure, HostRefusal } from '../../../harness/host-failure.ts';
import type { LogEntry, Resource, RowReport } from '../../../harness/probe/protocol.ts';
import type { TestHost } from '../../../harness/test-host.ts';

export interface ToggleCycle {
  /** An unload did not end in time, so nothing else here was observed. */
  hung: boolean;
  /** What the host logged as errors while the plugin unloaded. */
  unloadErrors: LogEntry[];
  /** The loader's error on the second enable. */
  enableError: string | undefined;
  /** The rows after the first boot, and after the second enable. */
  rowsAtFirst: RowReport[];
  rowsAgain: RowReport[];
  /** What was still there after either unload, once for each place that made it. */
  leaks: Resource[];
}

async function unload(host: TestHost, packageName: string, cycle: ToggleCycle): Promise<void> {
  const logged = host.logs.length;
  await host.disable(packageName);
  // A loop that stops on a flag has a timer until its next round.
  await host.settle({ loops: true });
  cycle.unloadErrors.push(...host.logs.slice(logged).filter(({ level, byPlugin }) => level === 'error' && !byPlugin));
  for (const resource of await host.resources()) {
    const isKnown = cycle.leaks.some(({ site, label }) => site === resource.site && label === resource.label);
    if (!isKnown) cycle.leaks.push(resource);
  }
}

async function enableAgain(host: TestHost, packageName: string, cycle: ToggleCycle): Promise<void> {
  try {
    await host.enable(packageName);
  } catch (thrown) {
    if (!(thrown instanceof HostRefusal)) throw thrown;
    cycle.enableError = thrown.message;
  }
  await host.settle();
  cycle.rowsAgain = await host.rows(packageName);
}

/** Disables, enables and disables the plugin, as a user trying it out does. */
export async function togglePlugin(host: TestHost, packageName: string): Promise<ToggleCycle> {
  const rowsAtFirst = await host.rows(packageName);
  const cycle: ToggleCycle = {
    hung: false,
    unloadErrors: [],
    enableError: undefined,
    rowsAtFirst,
    rowsAgain: [],
    leaks: [],
  };
  try {
    await unload(host, packageName, cycle);
    await enableAgain(host, packageName, cycle);
    await unload(host, packageName, cycle);
  } catch (thrown) {
    if (!(thrown instanceof HostFailure && thrown.kind === 'timeout' && thrown.summary.includes('unloading')))
      throw thrown;
    cycle.hung = true;
  }
  return cycle;
}
