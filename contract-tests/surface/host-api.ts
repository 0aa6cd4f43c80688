import { isAtLeast } from '../hosts/known-hosts.ts';
import type { ApiKind, HostChange } from './host-change.ts';
import { hostChanges } from './host-changes.ts';
import type { ExportNames, HostSurface, SlotKind } from './host-surface.ts';
import { nearestSurface } from './load-surface.ts';
import { splitSpecifier } from './specifier.ts';

export interface Answer {
  /**
   * On a host that was not recorded, `present` means that no change is known, and a name that neither the nearest
   * recording nor the table of changes holds is `unknown`.
   */
  status: 'present' | 'absent' | 'unknown';
  /** Why it is absent, or what to know about it, when the table says. */
  change?: HostChange;
}

function own<Value>(record: Record<string, Value> | undefined, key: string): Value | undefined {
  return record && Object.hasOwn(record, key) ? record[key] : undefined;
}

function concerns(change: HostChange, kind: ApiKind, name: string): boolean {
  return (change.names[kind] ?? []).some((known) => (typeof known === 'string' ? known === name : known.test(name)));
}

function matchesSubpath(pattern: string, subpath: string): boolean {
  const [before = '', after] = pattern.split('*');
  return after === undefined ? pattern === subpath : subpath.startsWith(before) && subpath.endsWith(after);
}

/** What is known of one host version: a recorded surface, and the changes between that and this version. */
export class HostApi {
  readonly version: string;
  readonly surface: HostSurface;
  /** Whether the surface is this very version's, so that what it lacks, the host lacks. */
  readonly isRecorded: boolean;

  constructor(version: string) {
    this.version = version;
    this.surface = nearestSurface(version);
    this.isRecorded = this.surface.version === version;
  }

  find(kind: ApiKind, name: string): Answer {
    const changes = hostChanges.filter((change) => concerns(change, kind, name));
    const past = changes.findLast(({ since }) => isAtLeast(this.version, since));
    if (past) return { status: past.effect === 'removed' ? 'absent' : 'present', change: past };
    const [next] = changes;
    if (next?.effect === 'added') return { status: 'absent', change: next };
    if (this.#wasRecorded(kind, name)) return { status: 'present' };
    if (next?.effect === 'seen') return { status: this.isRecorded ? 'absent' : 'unknown', change: next };
    // A name that a later release takes away was there before.
    if (next && !this.isRecorded) return { status: 'present' };
    return { status: this.isRecorded ? 'absent' : 'unknown' };
  }

  /** The recorded names that could stand where this one does. Undefined when they cannot be listed. */
  siblings(kind: ApiKind, name: string): readonly string[] | undefined {
    const { surface } = this;
    const [specifier = ''] = name.split('#');
    const qualify = (names: ExportNames | undefined): string[] | undefined =>
      names?.map((end) => `${specifier}#${end}`);
    switch (kind) {
      case 'module':
        return this.#modulesBeside(name);
      case 'export':
        return qualify(this.#exportsOf(specifier));
      case 'service':
        return [...Object.values(surface.packages), ...Object.values(surface.profiles)].flatMap(
          (part) => part.services,
        );
      case 'member':
        return this.#membersBeside(name);
      case 'event':
        return surface.events;
      case 'sessionEvent':
        return surface.sessionEventTypes;
      case 'row':
        return Object.values(surface.profiles).flatMap(({ rows }) => rows.map(({ id }) => id));
      case 'clientModule':
        return [...Object.keys(surface.client.modules), ...Object.keys(surface.client.packages)];
      case 'clientExport':
        return qualify(own(surface.client.modules, specifier) ?? own(surface.client.packages, specifier));
      case 'clientService':
        return surface.client.services;
      case 'slot':
        return Object.keys(surface.client.slots);
      default:
        return undefined;
    }
  }

  slotKind(slot: string): SlotKind | undefined {
    const { change } = this.find('slot', slot);
    const changed = change && isAtLeast(this.version, change.since) ? change.slotKind : undefined;
    return changed ?? own(this.surface.client.slots, slot);
  }

  #wasRecorded(kind: ApiKind, name: string): boolean {
    if (kind === 'module') return this.#exportsOf(name) !== undefined;
    return this.siblings(kind, name)?.includes(name) ?? true;
  }

  #exportsOf(specifier: string): ExportNames | undefined {
    const { name, subpath } = splitSpecifier(specifier);
    const subpaths = Object.entries(own(this.surface.packages, name)?.exports ?? {});
    return subpaths.find(([pattern]) => matchesSubpath(pattern, subpath))?.[1];
  }

  #modulesBeside(specifier: string): string[] {
    const { name } = splitSpecifier(specifier);
    const subpaths = own(this.surface.packages, name)?.exports;
    return subpaths
      ? Object.keys(subpaths).map((subpath) => name + subpath.slice(1))
      : Object.keys(this.surface.packages);
  }

  #membersBeside(member: string): string[] | undefined {
    const subject = member.slice(0, member.lastIndexOf('.'));
    return own(this.surface.members, subject)?.map((name) => `${subject}.${name}`);
  }
}
