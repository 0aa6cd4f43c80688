// Looks for flakes: `node bench/soak.ts [healthy runs] [rounds of faulty fixtures]`. Linux only, as it reads /proc.
import { readdirSync, readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import type { Report } from 'dsh-plugin-kit/testing';
import { execa } from 'execa';
import pMap from 'p-map';
import { globSync } from 'tinyglobby';
import { kitPath } from '../sdk/tooling/kit-paths.ts';
import { createScratch } from '../sdk/tooling/scratch.ts';

const RUNS_AT_ONCE = 4;
const [healthyRuns = 100, faultyRounds = 2] = process.argv.slice(2).map(Number);

const fixtures = globSync('*/*', { cwd: kitPath('fixtures/plugins/live'), onlyDirectories: true });
const healthy = fixtures.filter((fixture) => fixture.includes('/healthy'));
// Those under needs/ are halves of one case.
const faulty = fixtures.filter((fixture) => !healthy.includes(fixture) && !fixture.startsWith('needs/'));

using scratch = createScratch('soak');

/** The exit code and the findings of one strict run. */
async function verdictOf(fixture: string): Promise<string> {
  const args = [kitPath('bin/dsh-kit.js'), 'test', kitPath('fixtures/plugins/live', fixture)];
  const { exitCode, stdout } = await execa(process.execPath, [...args, '--no-browser', '--strict', '--json'], {
    env: { TMPDIR: scratch.path },
    reject: false,
  });
  const { results } = JSON.parse(stdout) as Partial<Report>;
  const failed = results?.filter(({ outcome }) => outcome === 'failed').map(({ id }) => id);
  return `exit ${exitCode} ${failed?.join(' ') ?? stdout}`.trim();
}

/** Every process of a run inherits the scratch folder in its environment. With none left, no port is either. */
function processesLeft(): string[] {
  return readdirSync('/proc').filter((pid) => {
    try {
      return readFileSync(`/proc/${pid}/environ`, 'latin1').includes(scratch.path);
    } catch {
      return false;
    }
  });
}

const runs = [
  ...Array.from({ length: healthyRuns }, (_, index) => healthy[index % healthy.length] ?? ''),
  ...Array.from({ length: faultyRounds }, () => faulty).flat(),
];
const busyCores = Array.from({ length: availableParallelism() }, () => new Worker('for (;;);', { eval: true }));
const verdicts = await pMap(runs, verdictOf, { concurrency: RUNS_AT_ONCE });
await Promise.all(busyCores.map((worker) => worker.terminate()));

const problems = [...new Set(runs)].flatMap((fixture) => {
  const seen = [...new Set(verdicts.filter((_, index) => runs[index] === fixture))];
  const expected = healthy.includes(fixture) ? 'exit 0' : 'exit 1';
  return seen.length === 1 && seen[0]?.startsWith(expected) ? [] : [`${fixture}: ${seen.join(' | ')}`];
});
const folders = readdirSync(scratch.path).filter((name) => name !== 'node-compile-cache');
problems.push(
  ...folders.map((name) => `Left behind: ${name}`),
  ...processesLeft().map((pid) => `Still running: ${pid}`),
);

console.log([...problems, `${runs.length} runs, ${problems.length} problems`].join('\n'));
process.exitCode = problems.length > 0 ? 1 : 0;
