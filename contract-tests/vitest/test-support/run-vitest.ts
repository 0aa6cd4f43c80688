import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { kitPath } from '../../../sdk/tooling/kit-paths.ts';

/** Stands in for an install: the folder gets this checkout's kit, vitest and TypeScript. */
export function linkDependencies(dir: string) {
  symlinkSync(kitPath('node_modules'), join(dir, 'node_modules'), 'junction');
}

/** The environment of a user's terminal, and not that of a vitest worker. */
export function outsideEnvironment() {
  const kept = Object.entries(process.env).filter(
    ([name]) => !/^(VITEST|CI$|NODE_ENV$|npm_(package|lifecycle|config_local))/.test(name),
  );
  return { ...Object.fromEntries(kept), NO_COLOR: '1' };
}

/** Runs vitest in a folder. `results` has each test's status, or the text of its failure, by title. */
export async function runVitest(dir: string, args: string[] = [], env: Record<string, string> = {}) {
  const report = join(dir, '.report.json');
  const options = ['--maxWorkers=1', '--reporter=default', '--reporter=json', `--outputFile=${report}`];
  const { exitCode, all } = await execa(
    process.execPath,
    [kitPath('node_modules/vitest/vitest.mjs'), 'run', ...options, ...args],
    {
      cwd: dir,
      env: { ...outsideEnvironment(), ...env },
      extendEnv: false,
      all: true,
      reject: false,
    },
  );
  const tests = JSON.parse(readFileSync(report, 'utf8')).testResults.flatMap((file: any) => file.assertionResults);
  const results: Record<string, string> = Object.fromEntries(
    tests.map(({ title, status, failureMessages }: any) => [
      title,
      status === 'failed' ? failureMessages.join('\n') : status,
    ]),
  );
  return { exitCode, output: all, results };
}
