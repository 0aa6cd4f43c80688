import type { TSchema } from 'typebox';
import { warnOfFault } from '../report-fault.ts';
import { schemaProblems } from '../schema-problems.ts';

/**
 * Runs an author's presenter and gives plain JSON that fits `schema`, or nothing. The host turns a throw, or one
 * `undefined` property, into a failed call, after the tool has had its effects.
 */
export function present<Result>(what: string, schema: TSchema, presenter: () => Result): Result | undefined {
  try {
    const result = presenter();
    if (result === undefined) return undefined;
    if (result instanceof Promise) {
      // Left alone, its rejection would end the host.
      result.catch(() => undefined);
      throw new TypeError('it must not be async');
    }
    const json = plainJson(result);
    const problems = schemaProblems(schema, json, 'result');
    if (problems !== undefined) throw new TypeError(problems);
    return json as Result;
  } catch (error) {
    warnOfFault(`${what} failed`, error);
    return undefined;
  }
}

export function plainJson(value: unknown): unknown {
  return JSON.parse(JSON.stringify(value ?? null));
}
