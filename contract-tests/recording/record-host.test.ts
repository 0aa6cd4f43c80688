import { cpSync, globSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { kitPath } from '../../sdk/tooling/kit-paths.ts';
import { createScratch } from '../../sdk/tooling/scratch.ts';
import { runCli } from '../../sdk/tooling/test-support/run-cli.ts';
import { newestRecordedHost } from '../hosts/known-hosts.ts';
import { allScenarios } from './all-scenarios.ts';

const { version } = newestRecordedHost();
const lock = kitPath('fixtures', version);

function filesIn(folder: string) {
  const files = globSync(['surface.json', 'wire/**/*.json*'], { cwd: folder });
  return Object.fromEntries(files.map((file) => [file, readFileSync(join(folder, file), 'utf8')]));
}

test("recording the real host again gives the lock's bytes, in the user's folder", () => {
  using project = createScratch('项目 a');
  const lastWritten = () => statSync(join(lock, 'wire/index.json')).mtimeMs;
  const before = lastWritten();
  const { status, stdout, stderr } = runCli(project.path, 'fixtures', 'record', '--host', version, '--json');
  expect(status, stderr).toBe(0);

  const folder = join(project.path, 'fixtures', version);
  const scenarios = allScenarios.map(({ name }) => name);
  expect(JSON.parse(stdout)).toMatchObject({ ok: true, recordings: [{ folder, evidence: 'recorded', scenarios }] });
  expect(filesIn(folder)).toEqual(filesIn(lock));
  expect(lastWritten()).toBe(before);
});

test('a host that has drifted from its lock fails, and the lock stays as it was', () => {
  using project = createScratch('drift');
  const folder = join(project.path, 'fixtures', version);
  cpSync(lock, folder, { recursive: true });
  const change = (file: string, from: string, to: string) =>
    writeFileSync(join(folder, file), readFileSync(join(folder, file), 'utf8').replace(from, to));
  change('wire/edit/session.jsonl', '"meta":{"diffs"', '"meta":{"card":"diff","diffs"');
  change('wire/text/session.jsonl', '"policy":"ask"', '"policy":"never"');
  const before = filesIn(folder);

  const { status, stdout } = runCli(project.path, 'fixtures', 'diff', '--host', version, '--json');
  const { mode, changes } = JSON.parse(stdout);
  expect([status, mode]).toEqual([1, 'lock']);
  expect(changes).toMatchObject([
    { subject: 'result of edit', message: 'meta<diff> no longer occurs.', breaks: ['reader'] },
    { subject: 'result of edit', message: 'meta now also occurs with no tag.' },
    { subject: 'wire/text/session.jsonl', message: '[3].data.policy was "never" and is now "ask".', breaks: [] },
    { subject: 'wire/edit/session.jsonl', kind: 'removed' },
  ]);
  expect(filesIn(folder)).toEqual(before);
});
