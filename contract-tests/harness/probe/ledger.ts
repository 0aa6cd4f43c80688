import type { Caller } from './caller.ts';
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
