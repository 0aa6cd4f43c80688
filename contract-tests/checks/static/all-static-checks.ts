import type { StaticCheck } from './static-check.ts';

export const allStaticChecks: StaticCheck[] = Object.values(
  import.meta.glob<StaticCheck>('./**/*.check.ts', { eager: true, import: 'default' }),
);
