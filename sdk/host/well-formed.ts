/**
 * A JSON copy with whole characters only. Cutting text to a length can leave half an emoji, which is no Unicode and,
 * once logged, would be in every later model request.
 */
export function wellFormedCopy<Value extends object>(value: Value): Value {
  return JSON.parse(JSON.stringify(value), (_key, member: unknown) =>
    typeof member === 'string' ? member.replace(/\p{Surrogate}/gu, '\uFFFD') : member,
  ) as Value;
}
