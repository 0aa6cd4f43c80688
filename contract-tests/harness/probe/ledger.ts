import type { Caller } from './caller.ts';
import { expectWork } from './drain.ts';
import type { Resource, ResourceKind } from './protocol.ts';

interface Entry {
  kind: ResourceKind;
  label: string;
  caller: Caller;
  isAlive: () => boolean;
  expires?: () => boolean;
}

const SWEEP_FLOOR = 1024;

let entries: Entry[] = [];
let sweepAt = SWEEP_FLOOR;

/** Notes something that plugin code made, with a way to ask later whether it is still there. */
export function record(entry: Entry): void {
  entries.push(entry);
  if (entries.length < sweepAt) return;
  entries = entries.filter(({ isAlive }) => isAlive());
  sweepAt = SWEEP_FLOOR + entries.length * 2;
}

/** Ending one of these is a request, which takes effect a moment later. */
const SLOW_TO_END = new Set<ResourceKind>(['child process', 'worker', 'socket']);

/** Lets the next drain wait for what a disposer may just have asked to end. */
export function expectEndings(): void {
  for (const { kind, caller, isAlive } of entries) {
    if (SLOW_TO_END.has(kind) && !caller.atImport && isAlive()) expectWork(`end of ${caller.site}`, isAlive);
  }
}

export function liveResources(): Resource[] {
  return entries
    .filter(({ isAlive }) => isAlive())
    .map(({ kind, label, caller, expires }) => ({
      kind,
      label,
      site: caller.site,
      atImport: caller.atImport,
      expires: expires?.() ?? false,
    }));
}
