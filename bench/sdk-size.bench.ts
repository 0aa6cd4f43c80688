// What a plugin pays in bytes for the parts of the SDK that it imports.
import { execFileSync } from 'node:child_process';
import { cpSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { kitPath } from '../sdk/tooling/kit-paths.ts';
import { createScratch } from '../sdk/tooling/scratch.ts';
import type { Bench, Ratio } from './measure.ts';

function againstBudget(name: string, file: string, budget: number): Ratio {
  return { name, ours: statSync(file).size / 1000, baselineName: 'Budget', baseline: budget, unit: 'KB', target: 1 };
}

const bench: Bench = () => {
  using scratch = createScratch('sdk-size');
  cpSync(kitPath('fixtures', 'plugins', 'sdk', 'route-notes'), scratch.path, { recursive: true });
  execFileSync(process.execPath, [kitPath('bin', 'dsh-kit.js'), 'build', scratch.path]);
  return Promise.resolve([
    againstBudget("A route plugin's host half", join(scratch.path, 'lib', 'index.js'), 150),
    againstBudget("A route plugin's client half", join(scratch.path, 'lib', 'client.js'), 30),
  ]);
};

export default bench;
