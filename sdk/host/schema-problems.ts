import type { TSchema } from 'typebox';
import { Check, Errors } from 'typebox/schema';

/** Says where `value` breaks `schema`, or nothing if it fits. `subject` names the value's root. */
export function schemaProblems(schema: TSchema, value: unknown, subject: string): string | undefined {
  if (Check(schema, value)) return undefined;
  const [, errors] = Errors(schema, value);
  const problems = errors.map((error) => {
    const wanted = error.keyword === 'const' ? `must be ${JSON.stringify(error.params.allowedValue)}` : error.message;
    const named = error.keyword === 'enum' ? error.params.allowedValues.join(', ') : '';
    // The path holds the sender's own keys, which can be any length.
    return `${subject}${error.instancePath.slice(0, 200)} ${wanted} ${named}`.trimEnd();
  });
  return [...new Set(problems)].join('; ');
}
