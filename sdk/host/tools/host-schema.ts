import { fieldsOf, isRecord, itemsOf, type JsonRecord } from '../../contracts/json.ts';

const TYPES = ['object', 'array', 'string', 'number', 'integer', 'boolean', 'null'];
const ANNOTATIONS = ['description', 'title', 'default', 'examples'];

/**
 * Rewrites a JSON Schema in the subset that the host knows. Outside it, the host refuses an output schema and shows
 * parameters to Code Mode as `unknown`. The result accepts at least what the original does; each keyword that had
 * to go is quoted in the description, where the model still reads it.
 */
export function toHostSchema(schema: unknown): JsonRecord {
  const original = fieldsOf(schema);
  const kept = supportedKeywords(original);
  const isUnion = 'anyOf' in original && ('oneOf' in kept || 'enum' in kept);
  const dropped = Object.entries(original).filter(
    ([keyword]) => !(keyword in kept) && !ANNOTATIONS.includes(keyword) && !(keyword === 'anyOf' && isUnion),
  );
  const result = { ...kept, ...pick(original, ANNOTATIONS) };
  if (dropped.length === 0) return result;
  const rules = `Must match ${JSON.stringify(Object.fromEntries(dropped))}.`;
  return { ...result, description: [original.description, rules].filter(Boolean).join(' ') };
}

function supportedKeywords(schema: JsonRecord): JsonRecord {
  const { type } = schema;
  if (type === 'object') return objectKeywords(schema);
  if (type === 'array') return isRecord(schema.items) ? { type, items: toHostSchema(schema.items) } : { type };
  if (TYPES.some((known) => known === type)) return pick(schema, ['type', 'enum', 'const']);
  if (Array.isArray(schema.enum)) return enumOf(schema.enum) ?? {};
  return unionKeywords(itemsOf(schema.anyOf).map(fieldsOf));
}

function objectKeywords(schema: JsonRecord): JsonRecord {
  const properties = Object.entries(fieldsOf(schema.properties)).map(([key, value]) => [key, toHostSchema(value)]);
  // Without the patterns, `additionalProperties: false` would refuse the keys that they admit.
  const closed = typeof schema.additionalProperties === 'boolean' && !('patternProperties' in schema);
  return {
    type: 'object',
    properties: Object.fromEntries(properties),
    ...pick(schema, closed ? ['required', 'additionalProperties'] : ['required']),
  };
}

/** The host knows only `oneOf`, which refuses a value that fits two branches, so the branches must not overlap. */
function unionKeywords(branches: JsonRecord[]): JsonRecord {
  if (branches.length < 2) return {};
  const areBareLiterals = branches.every((branch) => 'const' in branch && !('description' in branch));
  const literals = areBareLiterals ? enumOf(branches.map((branch) => branch.const)) : undefined;
  if (literals !== undefined) return literals;
  const oneOf = branches.map(toHostSchema);
  const disjoint = oneOf.every((left, index) => oneOf.slice(index + 1).every((right) => areDisjoint(left, right)));
  return disjoint ? { oneOf } : {};
}

function areDisjoint(left: JsonRecord, right: JsonRecord): boolean {
  const [leftType, rightType] = [left, right].map(({ type }) => (type === 'integer' ? 'number' : type));
  if (leftType === undefined || rightType === undefined) return false;
  if (leftType !== rightType) return true;
  if ('const' in left && 'const' in right) return left.const !== right.const;
  return itemsOf(left.required).some(
    (key) => typeof key === 'string' && areDisjoint(propertyOf(left, key), propertyOf(right, key)),
  );
}

function propertyOf(schema: JsonRecord, key: string): JsonRecord {
  return fieldsOf(fieldsOf(schema.properties)[key]);
}

function enumOf(values: unknown[]): JsonRecord | undefined {
  const type = typeof values[0];
  const uniform = ['string', 'number', 'boolean'].includes(type) && values.every((value) => typeof value === type);
  return uniform ? { type, enum: values } : undefined;
}

function pick(schema: JsonRecord, keywords: string[]): JsonRecord {
  return Object.fromEntries(Object.entries(schema).filter(([keyword]) => keywords.includes(keyword)));
}
