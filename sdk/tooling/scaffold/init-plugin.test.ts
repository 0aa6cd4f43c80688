import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { folderWith, manifest, plainPlugin, writeFiles } from '../test-support/plugin-folder.ts';
import { runCli } from '../test-support/run-cli.ts';
import { initPlugin } from './init-plugin.ts';
import { WORKFLOW_PATH } from './workflow.ts';

const read = (...path: string[]) => readFileSync(join(...path), 'utf8');
const init = (dir: string) => initPlugin(dir, () => ['0.1.0-rc.8']);

test('adds the script and a workflow for the hosts that the plugin declares, and nothing else', () => {
  const fields = { peerDependencies: { '@deepseek-ai/dsh': '0.2.0-rc.2' } };
  const dir = plainPlugin(fields);
  expect(runCli(dir, 'init').stdout).toContain('npm install --save-dev dsh-plugin-kit\n  npm run test');
  expect(JSON.parse(read(dir, 'package.json'))).toEqual({ ...manifest, ...fields, scripts: { test: 'dsh-kit test' } });
  expect(parse(read(dir, WORKFLOW_PATH)).jobs.test.strategy.matrix).toEqual({ host: ['0.2.0-rc.2'] });
  expect(readdirSync(dir).toSorted()).toEqual(['.github', 'lib', 'package.json']);
});

test('keeps an existing test script and workflow, and does nothing the second time', () => {
  const dir = plainPlugin({ scripts: { test: 'node --test' } });
  writeFiles(dir, { [WORKFLOW_PATH]: 'mine' });
  init(dir);
  const once = read(dir, 'package.json');
  expect(JSON.parse(once).scripts).toEqual({ test: 'node --test', 'test:dsh': 'dsh-kit test' });
  expect(init(dir)).toMatchObject({ script: { added: false }, workflow: { added: false } });
  expect([read(dir, 'package.json'), read(dir, WORKFLOW_PATH)]).toEqual([once, 'mine']);
});

test('in a monorepo the workflow goes where GitHub reads it', () => {
  const root = folderWith({
    '.git/HEAD': '',
    'package.json': { packageManager: 'pnpm@11.0.0' },
    'pnpm-lock.yaml': '',
    'packages/a #b/package.json': { ...manifest, devDependencies: { vitest: '5' } },
  });
  init(join(root, 'packages/a #b'));
  const workflow = parse(read(root, '.github/workflows/dsh-plugin-acme-notes.yml'));
  expect(workflow.defaults.run['working-directory']).toBe('packages/a #b');
  expect(workflow.jobs.test.strategy.matrix.shard).toEqual(['1/2', '2/2']);
  expect(workflow.jobs.test.steps).toContainEqual({ uses: 'pnpm/action-setup@v5' });
});
