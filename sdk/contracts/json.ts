/** A JSON object whose fields have not been checked. */
export type JsonRecord = Record<string, unknown>;

export function isRecord(value: unknown): value is JsonRecord {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

const NO_FIELDS: JsonRecord = Object.freeze({});

/** The fields of a value that should be an object. Anything else has none. */
export function fieldsOf(value: unknown): JsonRecord {
  return isRecord(value) ? value : NO_FIELDS;
}

/** The items of a value that should be an array. Anything else has none. */
export function itemsOf(value: unknown): readonly unknown[] {
  return Array.isArray(value) ? value : [];
}

export function isCount(value: unknown): value is number {
  return Number.isSafeInteger(value) && (value as number) >= 0;
}

export function isName(value: unknown): value is string {
  return typeof value === 'string' && value !== '';
}
