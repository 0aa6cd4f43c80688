import type { MatcherState } from 'vitest';
import type { Finding } from '../../checks/check.ts';
import { isRecord } from '../../../sdk/contracts/json.ts';
import { placeOf } from '../../report/summary.ts';

/** vitest draws a diff when `actual` and `expected` are there. */
export interface Verdict {
  pass: boolean;
  message: () => string;
  actual?: unknown;
  expected?: unknown;
}

/** Any part of a value, with asymmetric matchers allowed anywhere. */
export type Subset<Value> = Value extends readonly (infer Item)[]
  ? Subset<Item>[]
  : Value extends object
    ? { [Key in keyof Value]?: Subset<Value[Key]> }
    : Value;

/** Leaves out the fields that the expectation does not name, so that a diff shows only what is at issue. */
function narrowTo(actual: unknown, expected: unknown): unknown {
  if (Array.isArray(actual) && Array.isArray(expected)) {
    return actual.map((item, index) => narrowTo(item, expected[index] ?? expected.at(-1)));
  }
  if (!isRecord(actual) || !isRecord(expected) || 'asymmetricMatch' in expected) return actual;
  return Object.fromEntries(Object.keys(expected).map((key) => [key, narrowTo(actual[key], expected[key])]));
}

/** Compares as `toMatchObject` does. `subject` names what is compared, such as "The card of sort_lines". */
export function matchSubset(state: MatcherState, subject: string, actual: unknown, expected: unknown): Verdict {
  const narrowed = narrowTo(actual, expected);
  const pass = state.equals(narrowed, expected, state.customTesters);
  const message = (): string => `${subject} ${pass ? 'matches, and should not' : 'is not as expected'}.`;
  return { pass, message, actual: narrowed, expected };
}

export function describeFinding(finding: Finding): string {
  const place = placeOf(finding);
  return `- ${place ? `${place}: ` : ''}${finding.message}\n  Fix: ${finding.fix}`;
}
