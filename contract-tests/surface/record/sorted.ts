// A recording is sorted throughout, by code unit, so that one host always gives the same bytes.
import { shapeOf, type Value } from '../code/values.ts';
import type { ExportNames } from '../host-surface.ts';

export function sortedNames(names: Iterable<string>): string[] {
  return [...new Set(names)].toSorted();
}

export function sortedRecord<Item>(entries: Iterable<readonly [string, Item]>): Record<string, Item> {
  return Object.fromEntries([...entries].toSorted(([left], [right]) => Number(left > right) - Number(left < right)));
}

export function exportNames(module: Value | undefined): ExportNames {
  const shape = module && shapeOf(module);
  return shape && !shape.open ? sortedNames(shape.members.keys()) : null;
}
