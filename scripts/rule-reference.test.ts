import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { allChecks } from '../contract-tests/checks/all-checks.ts';
import { kitPath } from '../sdk/tooling/kit-paths.ts';
import { ruleReference } from './rule-reference.ts';

test('docs/rules.md is current', () => {
  const fix = 'Build, then run: node scripts/write-rule-reference.ts';
  expect(readFileSync(kitPath('docs/rules.md'), 'utf8'), fix).toBe(ruleReference(allChecks));
});
