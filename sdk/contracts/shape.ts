// Shape checks for code that every plugin bundles, where TypeBox would cost 100 KB and its import time.
import { isCount, isName, isRecord, type JsonRecord, quote } from './json.ts';

/** Returns what is wrong, as text that continues the value's name, such as `.id is missing`. */
export type Shape = (value: unknown) => string | undefined;
export type Fields = Record<string, Shape>;

export function satisfying(test: (value: unknown) => boolean, expected: string): Shape {
  return (value) => (test(value) ? undefined : ` must be ${expected}, not ${quote(value)}`);
}

export const anything: Shape = () => undefined;
export const text: Shape = satisfying((value) => typeof value === 'string', 'a string');
export const name: Shape = satisfying(isName, 'a non-empty string');
export const flag: Shape = satisfying((value) => typeof value === 'boolean', 'true or false');
export const number: Shape = satisfying(Number.isFinite, 'a number');
export const integer: Shape = satisfying(Number.isSafeInteger, 'a whole number');
export const count: Shape = satisfying(isCount, 'a whole number from 0');
export const positive: Shape = satisfying((value) => isCount(value) && value > 0, 'a whole number from 1');
export const record: Shape = satisfying(isRecord, 'an object');

export function oneOf(...allowed: unknown[]): Shape {
  return satisfying((value) => allowed.includes(value), allowed.map(quote).join(' or '));
}

export function nullOr(shape: Shape): Shape {
  return (value) => (value === null ? undefined : shape(value));
}

export function listOf(item: Shape): Shape {
  return (value) => {
    if (!Array.isArray(value)) return ` must be a list, not ${quote(value)}`;
    for (let index = 0; index < value.length; index++) {
      const problem = item(value[index]);
      if (problem !== undefined) return `[${index}]${problem}`;
    }
    return undefined;
  };
}

function object(required: Fields, optional: Fields, allowsExtras: boolean): Shape {
  const keys = [...Object.keys(required), ...Object.keys(optional)];
  const shapes = [...Object.values(required), ...Object.values(optional)];
  const requiredKeys = Object.keys(required);
  // This runs several times for each event of a log, so it makes one pass and counts the required keys as it goes.
  return (value) => {
    if (!isRecord(value)) return record(value);
    let found = 0;
    for (const key in value) {
      const index = indexOfKey(keys, key);
      const field = value[key];
      if (index === -1 && !allowsExtras) return ` has the extra key ${quote(key)}`;
      if (index === -1 || field === undefined) continue;
      const problem = shapes[index]?.(field);
      if (problem !== undefined) return `.${key}${problem}`;
      if (index < requiredKeys.length) found += 1;
    }
    return found === requiredKeys.length ? undefined : `.${firstMissing(requiredKeys, value)} is missing`;
  };
}

/** The engine inlines this loop, where it would call out for `indexOf` or a map. */
function indexOfKey(keys: string[], key: string): number {
  for (let index = 0; index < keys.length; index++) if (keys[index] === key) return index;
  return -1;
}

function firstMissing(keys: string[], value: JsonRecord): string | undefined {
  return keys.find((key) => !Object.hasOwn(value, key) || value[key] === undefined);
}

/** An object that may have further keys. */
export function open(required: Fields, optional: Fields = {}): Shape {
  return object(required, optional, true);
}

/** An object with these keys only. */
export function closed(required: Fields, optional: Fields = {}): Shape {
  return object(required, optional, false);
}

/** A union told apart by one key. Without `otherwise`, an unlisted tag is a problem. */
export function tagged(key: string, variants: Fields, otherwise?: Shape): Shape {
  const byTag = new Map<unknown, Shape>(Object.entries(variants));
  const fallback = otherwise ?? open({ [key]: oneOf(...byTag.keys()) });
  return (value) => (isRecord(value) ? (byTag.get(value[key]) ?? fallback)(value) : record(value));
}
