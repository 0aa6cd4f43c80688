import type { CheckInfo } from './check.ts';

/** Static, live and browser checks alike, by id. */
export const allChecks: CheckInfo[] = Object.values(
  import.meta.glob<CheckInfo>('./**/*.check.ts', { eager: true, import: 'default' }),
).toSorted((left, right) => left.id.localeCompare(right.id, 'en'));
