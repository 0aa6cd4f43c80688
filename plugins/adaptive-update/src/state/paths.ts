import { basename, dirname, join } from 'node:path';
import type { Journal } from './journal.ts';

type Paths<Name extends string> = Record<Name, string>;

function inside<Name extends string>(folder: string, names: Paths<Name>): Paths<Name> {
  const entries = Object.entries<string>(names).map(([key, name]) => [key, join(folder, name)]);
  return Object.fromEntries(entries) as Paths<Name>;
}

const STATE_FILES = {
  journal: 'journal.json',
  preference: 'preference.json',
  cancel: 'cancel.json',
  agentDiff: 'agent.diff',
  updateLog: 'update.log',
  dshLog: 'dsh.log',
  /** Deleted when the disk is full, to make room for the journal. */
  reserve: 'reserve',
  /** Copies of the worker and its companions, out of reach of the switch and of plugin upgrades. */
  bin: 'bin',
  hosts: 'hosts',
  snapshots: 'snapshots',
  /** Never deleted by the plugin. */
  displaced: 'displaced',
};

export type StatePaths = Paths<keyof typeof STATE_FILES>;

export function statePaths(stateDir: string): StatePaths {
  return inside(stateDir, STATE_FILES);
}

const WORK_FILES = {
  review: 'review',
  agentHome: 'agent-home',
  plan: 'plan.json',
  incoming: 'incoming',
  outgoing: 'outgoing',
};

export type WorkPaths = Paths<keyof typeof WORK_FILES | 'root' | 'scratch' | 'candidate' | 'builds' | 'previous'>;

/**
 * Beside the checkout: on its file system, so that a release moves by renaming, and not inside it, where a build
 * would find the live `node_modules`.
 */
export function workPaths(stateDir: string, { checkout, id }: Pick<Journal, 'checkout' | 'id'>): WorkPaths {
  const root = join(dirname(checkout), `.${basename(checkout)}.update-${basename(stateDir)}`);
  const folders = inside(root, { scratch: 'scratch', builds: 'builds', previous: 'previous' });
  // By id, so that nothing left by a cleanup that failed is taken for this update's work.
  return { root, ...folders, ...inside(join(folders.scratch, id), WORK_FILES), candidate: join(folders.builds, id) };
}

/** The extra entries in package.json. Each is bundled whole, so a copy runs anywhere. */
export const PROGRAMS = ['supervisor', 'worker', 'recover', 'agent-start', 'agent-guard'] as const;

export function programPath(stateDir: string, name: (typeof PROGRAMS)[number]): string {
  return join(statePaths(stateDir).bin, `${name}.mjs`);
}
