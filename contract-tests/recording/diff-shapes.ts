import { isSameJson } from '../../sdk/contracts/json.ts';
import type { Shape } from './shape.ts';
import { fieldPath, wireChange, type Party, type WireChange } from './wire-change.ts';

type Named<Value> = ReadonlyMap<string, Value>;

function named<Value>(record: Record<string, Value> = {}): Named<Value> {
  return new Map(Object.entries(record));
}

function onlyIn<Value>(left: Named<Value>, right: Named<Value>): [string, Value][] {
  return [...left].filter(([name]) => !right.has(name));
}

/** A reader meets what is new, and a writer still sends what has gone. */
function diffChoices(path: string, kind: WireChange['kind'], before: string[], after: string[]): WireChange[] {
  const breaks: Party[] = [];
  if (after.some((choice) => !before.includes(choice))) breaks.push('reader');
  if (before.some((choice) => !after.includes(choice))) breaks.push('writer');
  if (breaks.length === 0) return [];
  return [wireChange(path, kind, `was ${before.join(' or ')} and is now ${after.join(' or ')}`, ...breaks)];
}

function diffPresence(path: string, before: Shape, after: Shape): WireChange[] {
  if (before.optional === after.optional) return [];
  if (after.optional) return [wireChange(path, 'optional', 'is now sometimes missing', 'reader')];
  return [wireChange(path, 'required', 'is now always present', 'writer')];
}

function addedField(path: string, { types, optional }: Shape): WireChange {
  if (optional) return wireChange(path, 'added', `is new (${types.join(' or ')}, sometimes present)`);
  return wireChange(path, 'added', `is new (${types.join(' or ')}, always present)`, 'writer');
}

/** As with `start` and `startSeq`: the same shape, under a name that holds the other. */
function isRenaming([oldName, oldShape]: [string, Shape], [newName, newShape]: [string, Shape]): boolean {
  const [left, right] = [oldName.toLowerCase(), newName.toLowerCase()];
  return (left.includes(right) || right.includes(left)) && isSameJson(oldShape, newShape);
}

function diffFields(path: string, before: Named<Shape>, after: Named<Shape>): WireChange[] {
  const added = new Map(onlyIn(after, before));
  const changes = [...before].flatMap(([key, old]) => {
    const place = fieldPath(path, key);
    const now = after.get(key);
    if (now) return [...diffPresence(place, old, now), ...diffShapes(old, now, place)];
    const [newName] = [...added].find((field) => isRenaming([key, old], field)) ?? [];
    if (newName === undefined) return wireChange(place, 'removed', 'is gone', 'reader', 'writer');
    added.delete(newName);
    return wireChange(place, 'renamed', `is now named ${newName}`, 'reader', 'writer');
  });
  return [...changes, ...[...added].map(([key, shape]) => addedField(fieldPath(path, key), shape))];
}

function diffVariants(path: string, before: Shape['variants'], after: Shape['variants']): WireChange[] {
  const [old, now] = [named(before), named(after)];
  const placeOf = (tag: string): string => (tag === '' ? path : `${path}<${tag}>`);
  const changes = [...old].flatMap(([tag, fields]) => {
    const kept = now.get(tag);
    if (kept) return diffFields(placeOf(tag), named(fields), named(kept));
    const predicate = tag === '' ? 'now always has a tag' : 'no longer occurs';
    return wireChange(placeOf(tag), 'removed', predicate, 'reader', 'writer');
  });
  // DSH's unions are open, so a reader has to pass over variants that it does not know.
  const added = onlyIn(now, old).map(([tag]) =>
    wireChange(placeOf(tag), 'added', tag === '' ? 'now also occurs with no tag' : 'is a new variant'),
  );
  return [...changes, ...added];
}

function quoted(words: string[]): string[] {
  return words.map((word) => JSON.stringify(word));
}

/**
 * Says which fields changed, and whom each change breaks. Only the top of an added or removed part is named.
 *
 * @example
 * diffShapes(shapeOf([{ start: 1 }]), shapeOf([{ startSeq: 1 }]))[0].message; // 'start is now named startSeq.'
 */
export function diffShapes(before: Shape, after: Shape, path = ''): WireChange[] {
  return [
    ...diffChoices(path, 'retyped', before.types, after.types),
    ...(before.words && after.words ? diffChoices(path, 'value', quoted(before.words), quoted(after.words)) : []),
    ...(before.items && after.items ? diffShapes(before.items, after.items, `${path}[]`) : []),
    ...(before.variants && after.variants ? diffVariants(path, before.variants, after.variants) : []),
  ];
}
