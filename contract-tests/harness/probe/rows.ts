import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { settings } from './channel.ts';
import { allFibers, importFromHost, type Context, type Entry, type Fiber } from './cordis.ts';
import type { FiberReport, FiberState, RowReport } from './protocol.ts';
import { describeThrown } from './watch-host.ts';

interface PatchRow {
  id?: string;
  name: string;
  group?: boolean;
  config?: unknown;
}

interface AppBoot {
  loadOverlayPatches(binName: string, file: string): { insert?: PatchRow[] }[];
}

/** In the order of Cordis's own enum. */
const FIBER_STATES: FiberState[] = ['pending', 'loading', 'active', 'failed', 'disposed', 'unloading'];

const switchedOff = new Map<string, Entry[]>();

function withoutGroups(rows: PatchRow[]): PatchRow[] {
  return rows.flatMap((row) => (row.group && Array.isArray(row.config) ? withoutGroups(row.config) : [row]));
}

/** The rows that an installed package inserts, read with the host's own parser. */
async function insertedRows(packageName: string): Promise<PatchRow[]> {
  const folder = join(settings.pluginsDir, packageName);
  const manifest = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8')) as {
    dsh?: { bundle?: { patch?: string | string[] } };
  };
  const appBoot = await importFromHost<AppBoot>('@deepseek-ai/dsh-app-boot');
  const patches = [manifest.dsh?.bundle?.patch ?? []]
    .flat()
    .flatMap((file) => appBoot.loadOverlayPatches('dsh', join(folder, file)));
  return withoutGroups(patches.flatMap((patch) => patch.insert ?? []));
}

/** The loader makes up an id for a row that has none, so such rows are matched by their order, from the last. */
function entryOf(root: Context, row: PatchRow, rows: PatchRow[]): Entry | undefined {
  const named = [...root.loader.entries()].filter(({ options }) => options.name === row.name);
  if (row.id !== undefined) return named.find(({ options }) => options.id === row.id);
  const unclaimed = named.filter(({ options }) => !rows.some(({ id }) => id === options.id));
  const alike = rows.filter(({ id, name }) => id === undefined && name === row.name);
  return unclaimed.at(alike.indexOf(row) - alike.length);
}

async function reportFiber(fiber: Fiber): Promise<FiberReport> {
  const state = FIBER_STATES[fiber.state] ?? 'failed';
  const missing = Object.keys(fiber.inject).filter((service) => fiber.ctx.get(service) === undefined);
  const error = state === 'failed' ? await fiber.await().then(() => undefined, describeThrown) : undefined;
  return { name: fiber.name, state, missing, error };
}

/** From 0.1.7 the loader keeps neither a failed import nor a `disabled` expression that throws, so both are tried again. */
async function whyUnstarted(entry: Entry): Promise<Pick<RowReport, 'state' | 'error'>> {
  try {
    if (entry.disabled) return { state: 'disabled' };
    await entry.parent.tree.import(entry.options.name);
    return { state: 'failed' };
  } catch (thrown) {
    return { state: 'failed', error: describeThrown(thrown) };
  }
}

async function reportRow(root: Context, row: PatchRow, entry: Entry | undefined): Promise<RowReport> {
  const { id, name } = row;
  if (!entry) return { id, name, state: 'absent', missing: [], nested: [] };
  if (!entry.fiber) return { id, name, ...(await whyUnstarted(entry)), missing: [], nested: [] };
  // Compared by uid, because the loader holds a wrapper of the row's fiber.
  const nested = allFibers(root).filter((fiber) => fiber.entry === entry && fiber.uid !== entry.fiber?.uid);
  return { ...(await reportFiber(entry.fiber)), id, name, nested: await Promise.all(nested.map(reportFiber)) };
}

export async function reportRows(root: Context, packageName: string): Promise<RowReport[]> {
  const rows = await insertedRows(packageName);
  return Promise.all(rows.map((row) => reportRow(root, row, entryOf(root, row, rows))));
}

/** Makes the loader call that the host makes when a user sets `disabled` on these rows. */
export async function setEnabled(root: Context, packageName: string, enabled: boolean): Promise<void> {
  if (enabled) {
    // Only rows that were on before: a plugin may ship one that is off.
    const entries = switchedOff.get(packageName) ?? [];
    await Promise.all(entries.map((entry) => entry.update({ disabled: null })));
    // Only now: a row that fails to start stays off, and the next enable must try it again.
    switchedOff.delete(packageName);
  } else {
    const rows = await insertedRows(packageName);
    const entries = rows.flatMap((row) => entryOf(root, row, rows) ?? []);
    const running = entries.filter((entry) => !entry.disabled);
    switchedOff.set(packageName, [...new Set([...(switchedOff.get(packageName) ?? []), ...running])]);
    await Promise.all(running.map((entry) => entry.update({ disabled: true })));
  }
  await root.loader.await();
}
