import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { execa } from 'execa';
import { createIsolatedHome } from '../contract-tests/harness/isolated-home.ts';
import type { HostRuntime } from '../contract-tests/hosts/host-runtime.ts';
import { resolveHost } from '../contract-tests/hosts/resolve-host.ts';
import { startScriptedModel } from '../contract-tests/model/start-scripted-model.ts';
import { kitPath } from '../sdk/tooling/kit-paths.ts';
import { createScratch } from '../sdk/tooling/scratch.ts';
import { checkByHand, oneTurn, pluginCommand, withWebHost } from './by-hand.ts';
import { type Bench, compare, median, type Ratio, time } from './measure.ts';

const CLI = kitPath('bin/dsh-kit.js');

const HUNDRED_TESTS = `import { expect, test } from 'dsh-plugin-kit/vitest';
test.for(Array.from({ length: 100 }, (_, index) => String(index)))('turn %s', async (text, { session }) => {
  session.script({ text });
  expect((await session.prompt('Hello.')).text).toBe(text);
});`;

interface Bed {
  runtime: HostRuntime;
  modelUrl: string;
  /** An installed tool template. */
  project: string;
}

async function pack(project: string): Promise<{ name: string; tarball: string }> {
  const { stdout } = await execa(process.execPath, [CLI, 'pack', '--json'], { cwd: project });
  return JSON.parse(stdout) as { name: string; tarball: string };
}

async function createTestAndPack(project: string): Promise<void> {
  await execa(process.execPath, [CLI, 'create', project, '--yes']);
  await execa('npm', ['test'], { cwd: project });
  await execa('npm', ['run', 'package'], { cwd: project });
}

async function wholePath({ runtime, modelUrl, project }: Bed): Promise<Ratio> {
  const plugin = await pack(project);
  const byHand = (): Promise<number> => time(() => checkByHand(runtime, modelUrl, plugin));
  const before = await byHand();
  const ours = await time(() => createTestAndPack(`${project}-again`));
  return {
    name: '`create` with its install, `npm test` and `pack`',
    baselineName: 'By hand: add, boot, turn, stop, remove, boot, stop',
    ours,
    baseline: median([before, await byHand(), await byHand()]),
    unit: 'ms',
    target: 20,
  };
}

async function hundredTests({ runtime, modelUrl, project }: Bed): Promise<Ratio> {
  writeFileSync(join(project, 'test/hundred.test.ts'), HUNDRED_TESTS);
  using home = createIsolatedHome(modelUrl);
  await pluginCommand(runtime, home, 'add', (await pack(project)).tarball);
  const tenBoots = async (): Promise<void> => {
    for (let boot = 0; boot < 10; boot++) await withWebHost(runtime, home, (url) => oneTurn(url, home.workspace));
  };
  return {
    name: '100 one-turn tests, the whole vitest run',
    baselineName: '10 host boots with a turn each',
    ours: await time(() => execa('vitest', ['run', 'hundred'], { cwd: project, preferLocal: true })),
    baseline: await time(tenBoots),
    unit: 'ms',
    target: 1,
  };
}

async function saveToLive({ runtime, modelUrl, project }: Bed): Promise<Ratio> {
  // The baseline has a folder of its own, or `dev` would reload at each of its edits too.
  const other = `${project}-again`;
  let edits = 0;
  const edit = (folder: string): void => {
    const path = join(folder, 'src/sort-lines.ts');
    writeFileSync(path, readFileSync(path, 'utf8').replace(/Sorts\d* lines/, `Sorts${++edits} lines`));
  };

  const dev = spawn(process.execPath, [CLI, 'dev'], { cwd: project, stdio: ['ignore', 'pipe', 'inherit'] });
  const lines = createInterface(dev.stdout)[Symbol.asyncIterator]();
  const printed = async (word: string): Promise<void> => {
    for (let line = await lines.next(); !line.value?.includes(word); line = await lines.next()) {
      if (line.done || line.value.includes('Failed')) throw new Error(`dev did not print "${word}": ${line.value}`);
    }
  };
  const save = (): Promise<void> => {
    edit(project);
    return printed('Reloaded');
  };
  using home = createIsolatedHome(modelUrl);
  const reinstall = async (): Promise<void> => {
    edit(other);
    await pluginCommand(runtime, home, 'add', (await pack(other)).tarball);
    await withWebHost(runtime, home, () => Promise.resolve());
  };
  try {
    await printed('Save a file');
    const baselineName = '`pack`, `dsh plugin add` and a restart';
    return { name: '`dev`, from a save to live', baselineName, ...(await compare(save, reinstall)), target: 0.2 };
  } finally {
    dev.kill('SIGTERM');
    if (dev.exitCode === null) await once(dev, 'close');
  }
}

const bench: Bench = async () => {
  await using model = await startScriptedModel();
  using scratch = createScratch('bench');
  const bed = { runtime: await resolveHost(), modelUrl: model.url, project: join(scratch.path, 'sorter') };
  // This first pass warms npm's cache and the host's.
  await createTestAndPack(bed.project);
  return [await wholePath(bed), await hundredTests(bed), await saveToLive(bed)];
};

export default bench;
