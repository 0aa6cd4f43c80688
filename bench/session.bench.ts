// Checking a log against the host's own load of it. Each runs in a fresh process, which reports its time and peak memory.
import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { resolveHost } from 'dsh-plugin-kit/testing';
import { LogBuilder } from '../sdk/contracts/test-support/log-builder.ts';
import { sessionFolders } from '../sdk/session/location.ts';
import { compressFrames, toLines } from '../sdk/session/test-support/log-files.ts';
import { createScratch } from '../sdk/tooling/scratch.ts';
import { type Bench, median, type Ratio } from './measure.ts';

const EVENTS_PER_FRAME = 20;
const ROUNDS = 3;
const CWD = '/project';

interface Cost {
  ms: number;
  megabytes: number;
}

const hostRequire = createRequire(join((await resolveHost()).packageDir, 'package.json'));
const hostModule = (name: string): string => pathToFileURL(hostRequire.resolve(`@deepseek-ai/${name}`)).href;
const { packChunkRuns } = (await import(hostModule('dsh-session'))) as {
  packChunkRuns: (events: object[]) => object[];
};

function writeSession(root: string, id: string, events: number, deltas: number): string {
  const log = new LogBuilder(0, id);
  const tool = { name: 'bash', arguments: { command: 'npm test' }, text: 'All 12 tests passed.\n'.repeat(5) };
  while (log.events.length < events) log.round({ prompt: 'Run the tests again, please.', deltas, tool });
  const batches = [toLines([log.header])];
  for (let from = 0; from < log.events.length; from += EVENTS_PER_FRAME) {
    batches.push(toLines(packChunkRuns(log.events.slice(from, from + EVENTS_PER_FRAME))));
  }
  const folder = join(root, ...sessionFolders({ id, cwd: CWD }));
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'session.jsonl.zstd'), compressFrames(batches));
  return folder;
}

/** Imports are outside the time, and inside the memory. */
function cost(setup: string, work: string): Cost {
  const script = `${setup}
    const start = performance.now();
    ${work}
    console.log(JSON.stringify({ ms: performance.now() - start, megabytes: process.resourceUsage().maxRSS / 1024 }));
    process.exit();`;
  // Through a second process, since a child's peak memory starts from its parent's, and this one built the logs.
  const relay = `process.stdout.write(require('child_process').execFileSync(process.execPath, process.argv.slice(1)))`;
  const args = ['-e', relay, '--', '--input-type=module', '-e', script];
  return JSON.parse(execFileSync(process.execPath, args, { encoding: 'utf8' })) as Cost;
}

function kitCost(path: string, expectedFailures = 0): Cost {
  return cost(
    `import { checkSessions } from '${import.meta.resolve('dsh-plugin-kit/session')}';`,
    `const failed = (await checkSessions(${JSON.stringify(path)})).filter((report) => !report.ok);
     if (failed.length !== ${expectedFailures}) throw new Error(JSON.stringify(failed[0]?.findings));`,
  );
}

function hostCost(root: string, ids: string[]): Cost {
  return cost(
    `import { Context } from '${hostModule('cordis')}';
     import Sessions from '${hostModule('dsh-session')}';
     import Persistence from '${hostModule('dsh-session-persistence-jsonl')}';
     const ctx = new Context();
     await ctx.plugin(Sessions);
     await ctx.plugin(Persistence, { root: ${JSON.stringify(root)} });`,
    `for (const id of ${JSON.stringify(ids)}) await ctx.sessionPersistence.inspect(id);`,
  );
}

/** The median costs of jobs that take turns, so that a drift in load hits them all. */
function medians(...jobs: (() => Cost)[]): Cost[] {
  const rounds = Array.from({ length: ROUNDS }, () => jobs.map((job) => job()));
  return jobs.map((_, index) => {
    const costs = rounds.map((round) => round[index] as Cost);
    return { ms: median(costs.map(({ ms }) => ms)), megabytes: median(costs.map(({ megabytes }) => megabytes)) };
  });
}

function largeLog(root: string, kind: string, deltas: number): Ratio[] {
  const small = writeSession(root, `${kind}-small`, 100_000, deltas);
  const large = writeSession(root, `${kind}-large`, 1_000_000, deltas);
  const [tenth, ours, host] = medians(
    () => kitCost(small),
    () => kitCost(large),
    () => hostCost(root, [`${kind}-large`]),
  ) as [Cost, Cost, Cost];
  const name = `session check, 1M events, ${kind} replies`;
  const baselineName = "the host's load";
  return [
    { name, baselineName, ours: ours.ms, baseline: host.ms, unit: 'ms', target: 1 },
    { name: `${name}, memory`, baselineName, ours: ours.megabytes, baseline: host.megabytes, unit: 'MB', target: 0.5 },
    { name, baselineName: '100k events', ours: ours.ms, baseline: tenth.ms, unit: 'ms', target: 12 },
  ];
}

function crowdedHome(root: string): Ratio {
  const ids = Array.from({ length: 1000 }, (_, index) => `session-${index}`);
  const folders = ids.map((id) => writeSession(root, id, 300, 40));
  const badFiles = ['', 'not a log', compressFrames(['{"type":"session","version":9}\n'])];
  for (const [index, bytes] of badFiles.entries())
    writeFileSync(join(folders[index] ?? '', 'session.jsonl.zstd'), bytes);
  const [ours, host] = medians(
    () => kitCost(root, badFiles.length),
    () => hostCost(root, ids.slice(badFiles.length)),
  ) as [Cost, Cost];
  const name = 'session check, 1,000 sessions with 3 bad files';
  return { name, baselineName: "the host's load of the good ones", ours: ours.ms, baseline: host.ms, unit: 'ms' };
}

const bench: Bench = () => {
  using scratch = createScratch('session-bench');
  return Promise.resolve([
    ...largeLog(join(scratch.path, 'long'), 'long', 40),
    ...largeLog(join(scratch.path, 'short'), 'short', 3),
    crowdedHome(join(scratch.path, 'home')),
  ]);
};

export default bench;
