// Writes docs/rules.md from the checks' own definitions. Build first, then run: node scripts/write-rule-reference.ts
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import type { CheckInfo } from '../contract-tests/checks/check.ts';
import { kitPath } from '../sdk/tooling/kit-paths.ts';
import { ruleReference } from './rule-reference.ts';

// The checks are gathered by a glob that only the build expands.
const listing = execFileSync(process.execPath, [kitPath('bin/dsh-kit.js'), 'explain', '--json'], { encoding: 'utf8' });
const { checks } = JSON.parse(listing) as { checks: CheckInfo[] };
writeFileSync(kitPath('docs/rules.md'), ruleReference(checks));
