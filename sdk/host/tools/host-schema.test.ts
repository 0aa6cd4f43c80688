import * as fc from 'fast-check';
import * as Type from 'typebox';
import { Check } from 'typebox/schema';
import { expect, test } from 'vitest';
import { importHostPart } from '../test-support/host-parts.ts';
import { toHostSchema } from './host-schema.ts';

const { assertSupportedJsonSchema, jsonSchemaToTs, validateJsonSchemaValue } = await importHostPart('dsh-tools');
const tagged = (kind) => Type.Object({ kind: Type.Literal(kind) });

test.each([
  [Type.Union([Type.Literal('a'), Type.Literal('b')]), '"a" | "b"'],
  [Type.Enum(['a', 'b']), '"a" | "b"'],
  [Type.Union([Type.String({ minLength: 1 }), Type.Null()]), 'string | null'],
  [Type.Array(Type.Integer({ minimum: 0 })), 'number[]'],
])('Code Mode gets a real type where the plain schema gives it unknown: %j', (schema, type) => {
  expect(jsonSchemaToTs(schema)).toBe('unknown');
  expect(jsonSchemaToTs(toHostSchema(schema))).toBe(type);
});

test('a tagged union stays a union', () => {
  expect(toHostSchema(Type.Union([tagged('a'), tagged('b')])).oneOf).toHaveLength(2);
});

test('the model still reads the rules that had to go', () => {
  expect(toHostSchema(Type.Integer({ description: 'Lines.', maximum: 9 }))).toEqual({
    type: 'integer',
    description: 'Lines. Must match {"maximum":9}.',
  });
});

test('the host accepts every rewritten schema, and every value that the original accepts', async () => {
  const key = fc.constantFrom('kind', 'a');
  const scalar = fc.constantFrom('a', 'b', '', 1, 1.5, true, null);
  const leaves = [Type.String(), Type.String({ minLength: 1 }), Type.Number(), Type.Integer(), Type.Null()];
  const odd = [Type.Unknown(), Type.Never(), Type.Enum(['a', 1]), Type.Literal('a'), Type.Literal(1), tagged('b')];
  const { schema, value } = fc.letrec((tie) => ({
    schema: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(...leaves, ...odd),
      tie('schema').map((item) => Type.Array(item)),
      tie('schema').map((item) => Type.Record(Type.String(), item, { additionalProperties: false })),
      fc.array(tie('schema'), { minLength: 1, maxLength: 3 }).map((branches) => Type.Union(branches)),
      fc.array(tie('schema'), { maxLength: 2 }).map((items) => Type.Tuple(items)),
      fc.dictionary(key, tie('schema')).map((properties) => Type.Object({ ...properties })),
      fc.dictionary(key, tie('schema')).map((properties) => Type.Partial(Type.Object({ ...properties }))),
    ),
    value: fc.oneof(
      { maxDepth: 2 },
      scalar,
      fc.array(tie('value'), { maxLength: 2 }),
      fc.dictionary(key, tie('value')),
    ),
  }));
  const property = fc.asyncProperty(schema, fc.array(value, { minLength: 20 }), async (original, values) => {
    const rewritten = toHostSchema(original);
    assertSupportedJsonSchema(rewritten);
    const accepted = values.filter((candidate) => Check(original, candidate));
    expect(accepted.flatMap((candidate) => validateJsonSchemaValue(rewritten, candidate, 'value'))).toEqual([]);
  });
  await fc.assert(property, { seed: 3, numRuns: Number(process.env.DSH_KIT_FUZZ_RUNS ?? 400) });
});
