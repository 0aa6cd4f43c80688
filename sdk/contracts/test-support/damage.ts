import * as fc from 'fast-check';

function slotsOf(value: any): [owner: any, key: string][] {
  if (typeof value !== 'object' || value === null) return [];
  return Object.keys(value).flatMap((key) => [[value, key] as [any, string], ...slotsOf(value[key])]);
}

const replacement = fc.oneof(
  fc.constantFrom(undefined, null, '', 0, -1, [], {}, 'constructor'),
  fc.jsonValue({ maxDepth: 2 }),
);

/** Copies of the samples, with up to `changes` values anywhere inside them replaced or removed. */
export function damaged<Sample>(samples: Sample[], changes = 1): fc.Arbitrary<Sample> {
  const edits = fc.array(fc.tuple(fc.noBias(fc.nat()), replacement), { minLength: 1, maxLength: changes });
  return fc.tuple(fc.constantFrom(...samples), edits).map(([sample, chosen]) => {
    const copy = structuredClone(sample);
    for (const [position, value] of chosen) {
      const slots = slotsOf(copy);
      const [owner, key] = slots[position % slots.length] ?? [{}, ''];
      owner[key] = structuredClone(value);
    }
    return JSON.parse(JSON.stringify(copy));
  });
}
