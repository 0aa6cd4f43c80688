import { execa } from 'execa';
import { expect, test } from 'vitest';
import { linkDependencies, runVitest } from '../contract-tests/vitest/test-support/run-vitest.ts';
import { kitPath } from '../sdk/tooling/kit-paths.ts';
import { listTemplates } from '../sdk/tooling/scaffold/templates.ts';
import { folderWith } from '../sdk/tooling/test-support/plugin-folder.ts';
import { runCli } from '../sdk/tooling/test-support/run-cli.ts';

// The tool template goes through all of this in outside-install.test.ts, with a real install.
const templates = listTemplates().filter(({ name }) => name !== 'tool');

test.for(templates)('the $name template passes tsc, the strict contracts and its own tests', async ({ name }) => {
  const dir = folderWith();
  runCli(dir, 'create', '.', '--template', name, '--name', '@acme/my.plugin', '--yes', '--no-install');
  linkDependencies(dir);

  const typecheck = await execa('tsc', { cwd: dir, preferLocal: true, localDir: kitPath(), reject: false });
  expect(typecheck).toMatchObject({ stdout: '', exitCode: 0 });

  const contracts = runCli(dir, 'test', '--strict', '--json');
  const { results } = JSON.parse(contracts.stdout);
  expect(results.flatMap((result: any) => result.findings)).toEqual([]);
  expect(results).toContainEqual(expect.objectContaining({ id: 'row/active', outcome: 'passed' }));
  expect(contracts.status).toBe(0);

  const own = await runVitest(dir);
  expect(own.exitCode, own.output).toBe(0);
  expect(Object.values(own.results).filter((status) => status === 'passed').length).toBeGreaterThan(1);
});
