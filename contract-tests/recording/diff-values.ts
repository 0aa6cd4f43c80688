import { isRecord, quote } from '../../sdk/contracts/json.ts';
import { fieldPath, wireChange, type WireChange } from './wire-change.ts';

function diffParts(before: object, after: object, placeOf: (key: string) => string): WireChange[] {
  const [old, now] = [new Map(Object.entries(before)), new Map(Object.entries(after))];
  return [...new Set([...old.keys(), ...now.keys()])].flatMap((key) => {
    if (!now.has(key)) return wireChange(placeOf(key), 'removed', 'is gone');
    if (!old.has(key)) return wireChange(placeOf(key), 'added', 'is new');
    return diffValues(old.get(key), now.get(key), placeOf(key));
  });
}

/** Every place at which two JSON values differ. Whom that breaks is for the caller to say. */
export function diffValues(before: unknown, after: unknown, path = ''): WireChange[] {
  if (Array.isArray(before) && Array.isArray(after)) return diffParts(before, after, (index) => `${path}[${index}]`);
  if (isRecord(before) && isRecord(after)) return diffParts(before, after, (key) => fieldPath(path, key));
  return before === after ? [] : [wireChange(path, 'value', `was ${quote(before)} and is now ${quote(after)}`)];
}
