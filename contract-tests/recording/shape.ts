import { isRecord, type JsonRecord } from '../../sdk/contracts/json.ts';

/** What some JSON values have in common, without their content. Plain data, with sorted keys. */
export interface Shape {
  /** `string`, `number`, `boolean`, `null`, `array` or `object`. */
  types: string[];
  /** As a field: some of the objects lack it. */
  optional?: true;
  /** The strings seen, in a field whose value code switches on. */
  words?: string[];
  /** Absent if every array was empty. */
  items?: Shape;
  /** The fields of each variant, by its tag. Objects with no tag are under the empty one. */
  variants?: Record<string, Record<string, Shape>>;
}

/** The fields that tell the variants of a DSH union apart. */
const TAGS = ['type', 'kind', 'card'];
/** A list of messages is a union by role. A lone message with another role is the same message, changed. */
const ITEM_TAGS = [...TAGS, 'role'];
const WORD_FIELDS = new Set(['role', 'op', 'surfaceOp', 'for', 'form', 'shape']);

function typeOf(value: unknown): string {
  if (value === null) return 'null';
  return Array.isArray(value) ? 'array' : typeof value;
}

function distinct(names: readonly string[]): string[] {
  return [...new Set(names)].toSorted();
}

function tagOf(object: JsonRecord, tags: readonly string[]): string {
  return tags.map((tag) => object[tag]).find((value) => typeof value === 'string') ?? '';
}

function fieldShape(objects: readonly JsonRecord[], key: string): Shape {
  const values = objects.filter((object) => Object.hasOwn(object, key)).map((object) => object[key]);
  const words = WORD_FIELDS.has(key) ? distinct(values.filter((value) => typeof value === 'string')) : [];
  return {
    ...merge(values, TAGS),
    ...(values.length < objects.length && { optional: true }),
    ...(words.length > 0 && { words }),
  };
}

function variantsOf(objects: readonly JsonRecord[], tags: readonly string[]): Shape['variants'] {
  const fieldsWith = (tag: string): Record<string, Shape> => {
    const tagged = objects.filter((object) => tagOf(object, tags) === tag);
    const keys = distinct(tagged.flatMap((object) => Object.keys(object)));
    return Object.fromEntries(keys.map((key) => [key, fieldShape(tagged, key)]));
  };
  return Object.fromEntries(
    distinct(objects.map((object) => tagOf(object, tags))).map((tag) => [tag, fieldsWith(tag)]),
  );
}

function merge(values: readonly unknown[], tags: readonly string[]): Shape {
  const items: unknown[] = values.filter((value) => Array.isArray(value)).flat();
  const objects = values.filter(isRecord);
  return {
    types: distinct(values.map(typeOf)),
    ...(items.length > 0 && { items: merge(items, ITEM_TAGS) }),
    ...(objects.length > 0 && { variants: variantsOf(objects, tags) }),
  };
}

/**
 * The one shape that covers every sample. The samples must be JSON, as `normalise` leaves them.
 *
 * @example
 * const changes = diffShapes(shapeOf([stored]), shapeOf([normalise(turn.toolResults[0].meta)]));
 */
export function shapeOf(samples: readonly unknown[]): Shape {
  return merge(samples, TAGS);
}
