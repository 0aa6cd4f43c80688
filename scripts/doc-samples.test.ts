import { readFileSync } from 'node:fs';
import { execa } from 'execa';
import { globSync } from 'tinyglobby';
import { expect, test } from 'vitest';
import { linkDependencies } from '../contract-tests/vitest/test-support/run-vitest.ts';
import { kitPath } from '../sdk/tooling/kit-paths.ts';
import { folderWith } from '../sdk/tooling/test-support/plugin-folder.ts';
import { samplesIn } from './test-support/doc-samples.ts';

const PAGES = ['README*.md', 'docs/*.md', 'plugins/*/README*.md'];

/** Compiles as a plugin made from a template would. Each problem starts with its page and line. */
async function problemsIn(pages: Record<string, string>) {
  const dir = folderWith({
    ...Object.assign({}, ...Object.entries(pages).map(([page, text]) => samplesIn(page, text))),
    'package.json': { type: 'module' },
    'surroundings.d.ts': readFileSync(kitPath('scripts/test-support/doc-surroundings.d.ts')),
    'template.json': readFileSync(kitPath('templates/common/_tsconfig.json')),
    'tsconfig.json': { extends: './template.json', include: ['**/*'], compilerOptions: { moduleDetection: 'force' } },
  });
  linkDependencies(dir);
  const { stdout } = await execa('tsc', { cwd: dir, preferLocal: true, localDir: kitPath(), reject: false });
  return stdout
    .split(/\n(?=\S)/)
    .filter(Boolean)
    .map((problem) => problem.replace(/\.md\/\S+\((\d+),\d+\)/, '.md:$1'));
}

test('every TypeScript sample in the manual compiles', async () => {
  const paths = globSync(PAGES, { cwd: kitPath() });
  expect(paths).toContain('docs/vitest.md');
  const pages = Object.fromEntries(paths.map((path) => [path, readFileSync(kitPath(path), 'utf8')]));
  // A fragment that uses a name of the reader's own needs it in test-support/doc-surroundings.d.ts.
  expect(await problemsIn(pages)).toEqual([]);
});

test('a wrong call and a missing import are reported at their lines', async () => {
  const fragment = ['```ts', 'createDiagnostics({ title: 1 });', '```'];
  const whole = ['```ts', "import { test } from 'dsh-plugin-kit/vitest';", 'testWith({});', '```'];
  expect(await problemsIn({ 'page.md': ['# Title', ...fragment, ...whole].join('\n') })).toEqual([
    expect.stringMatching(/^page\.md:3: .*title/),
    expect.stringMatching(/^page\.md:7: .*testWith/),
  ]);
});
