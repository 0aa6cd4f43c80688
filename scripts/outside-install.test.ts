// The kit as a user gets it. The installs use the npm registry, or npm's cache where that has the packages.
import { cpSync, existsSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { execa } from 'execa';
import { publint } from 'publint';
import { formatMessage } from 'publint/utils';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { outsideEnvironment } from '../contract-tests/vitest/test-support/run-vitest.ts';
import { kitPath } from '../sdk/tooling/kit-paths.ts';
import { readTarball } from '../sdk/tooling/read-tarball.ts';
import { createScratch } from '../sdk/tooling/scratch.ts';
import { folderWith, writeFiles } from '../sdk/tooling/test-support/plugin-folder.ts';

const SLOW = { timeout: 900_000 };
const QUIET = { npm_config_prefer_offline: 'true', npm_config_audit: 'false', npm_config_fund: 'false' };

const scratch = createScratch('outside');
const clone = join(scratch.path, '源 code');
let tarball: string;

async function run(cwd: string, command: string, ...args: string[]) {
  // Without this checkout's programs, which would hide one that the package lacks.
  const { PATH = '', ...inherited } = outsideEnvironment() as Record<string, string>;
  const path = PATH.split(delimiter).filter((folder) => !folder.includes('node_modules'));
  const env = { ...inherited, ...QUIET, PATH: path.join(delimiter) };
  return (await execa(command, args, { cwd, env, extendEnv: false })).stdout;
}

/** The working tree as one commit, so that what is tested is what is on disk. */
async function commitWorkingTree() {
  const listed = await run(kitPath(), 'git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard');
  const files = listed.split('\0').filter((file) => file && existsSync(kitPath(file)));
  for (const file of files) cpSync(kitPath(file), join(clone, file));
  await run(clone, 'git', 'init', '--quiet');
  await run(clone, 'git', 'add', '--all');
  const settings = ['user.name=test', 'user.email=test@example.invalid', 'commit.gpgsign=false'];
  await run(clone, 'git', ...settings.flatMap((setting) => ['-c', setting]), 'commit', '--quiet', '--message=Test');
}

beforeAll(async () => {
  await commitWorkingTree();
  // Packed from the copy: "prepare" would empty the dist/ that other tests are running.
  cpSync(kitPath('dist'), join(clone, 'dist'), { recursive: true });
  const name = await run(clone, 'npm', 'pack', '--ignore-scripts', '--silent', '--pack-destination', scratch.path);
  tarball = join(scratch.path, name.trim());
}, SLOW.timeout);
afterAll(() => scratch[Symbol.dispose]());

async function install(spec: string) {
  const dir = folderWith({ 'package.json': { private: true, type: 'module' } });
  await run(dir, 'npm', 'install', spec);
  return dir;
}

/** Create, the template's own tests, pack, and the contracts on the tarball. */
async function followTheReadme(dir: string, manager: 'npm' | 'pnpm') {
  const created = await run(
    dir,
    'npx',
    '--no',
    '--',
    'dsh-kit',
    'create',
    '插件 one',
    '--yes',
    '--package-manager',
    manager,
  );
  expect(created).toContain(`${manager} test`);
  const plugin = join(dir, '插件 one');
  const tested = await run(plugin, 'npm', 'test');
  expect(tested).toMatch(/PASSED: \d+ passed, 0 failed.*Test Files +2 passed/s);
  const { tarball: packed } = JSON.parse(await run(plugin, 'npm', 'run', '--silent', 'package', '--', '--json'));
  const report = await run(dir, 'npx', '--no', '--', 'dsh-kit', 'test', packed, '--strict', '--no-browser', '--json');
  expect(JSON.parse(report)).toMatchObject({ ok: true, runs: [{ live: true }] });
  return plugin;
}

test('publint has nothing to say', async () => {
  const { messages, pkg } = await publint({ pack: { tarball: new Uint8Array(readFileSync(tarball)).buffer } });
  expect(messages.map((message) => formatMessage(message, pkg))).toEqual([]);
});

test("the package holds no tests but the templates', and no faulty plugins", () => {
  const paths = [...readTarball(tarball).files.keys()];
  const unwanted = /\.test\.|test-support|^fixtures\/plugins\/|^(plugins|bench|scripts)\//;
  expect(paths.filter((path) => unwanted.test(path) && !path.startsWith('templates/'))).toEqual([]);
  expect(paths).toEqual(expect.arrayContaining(['LICENSE', 'docs/vitest.md', 'templates/ui/test/on-host.test.ts']));
});

test('installed from a tarball, it takes an author to a tested plugin, with types', SLOW, async () => {
  const plugin = await followTheReadme(await install(tarball), 'npm');

  // With the libraries checked too, a declaration that does not resolve is an error and not a silent `any`.
  const { exports } = JSON.parse(readFileSync(kitPath('package.json'), 'utf8'));
  const typed = Object.keys(exports).filter((subpath) => exports[subpath].types);
  const imports = typed.map((subpath, index) => `export * as part${index} from 'dsh-plugin-kit${subpath.slice(1)}';`);
  writeFiles(plugin, {
    'test/every-export.ts': imports.join('\n'),
    'test/misuse.ts': "import { testWith } from 'dsh-plugin-kit/vitest'; testWith({ host: 1 });",
  });
  const problems = await run(plugin, 'npm', 'run', '--silent', 'typecheck', '--', '--skipLibCheck', 'false').catch(
    ({ stdout }) => stdout as string,
  );
  const ours = problems.split('\n').filter((line) => /^(src|test|node_modules\/dsh-plugin-kit\/dist)\//.test(line));
  expect(ours).toEqual([expect.stringMatching(/^test\/misuse\.ts.*'number' is not assignable to type 'string'/)]);
});

test('installed from a git URL, it does the same, here with pnpm', SLOW, async () => {
  const dir = await install(`git+${pathToFileURL(clone).href}`);
  expect(existsSync(join(await followTheReadme(dir, 'pnpm'), 'pnpm-lock.yaml'))).toBe(true);
});
