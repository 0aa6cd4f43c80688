import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { mergeInWorktree, stageAll } from '../git/worktree.ts';
import { type Files, Repository, writeFiles } from '../test-support/repository.ts';
import { scratchFolder } from '../test-support/scratch.ts';
import { assertInScope, assertNoMarkers, assertResolvable, collectWork } from './review.ts';
import { conflictScope, overlapScope, repairScope } from './scope.ts';

const BASE: Files = {
  '.gitignore': 'lib/\n',
  'README.md': 'Title\n=======\n',
  'packages/llm/package.json': '{ "name": "@dsh/llm" }',
  'packages/llm/tsconfig.json': '{}',
  'packages/llm/src/index.ts': "export * from './wire.js';\n",
  'packages/llm/src/wire.ts': "import './deep.ts';\n",
  'packages/llm/src/deep.ts': '',
  'packages/llm/src/removed.ts': '',
  'packages/ui/src/index.ts': '',
};
const PLUGIN = 'plugins/我的/src/index.ts';

async function merge(ours: Files, theirs: Files) {
  const root = scratchFolder();
  const repository = Repository.create(join(root, 'checkout'), BASE);
  const base = repository.head;
  const official = repository.commit(theirs);
  repository.git('reset', '--hard', base);
  symlinkSync('../outside.ts', join(repository.path, 'link.ts'));
  const local = repository.commit(ours);
  const worktree = join(root, 'candidate');
  const conflicts = await mergeInWorktree(repository.path, worktree, local, official);
  return { worktree, conflicts, local, official, tree: await stageAll(worktree) };
}

describe('the scope', () => {
  it('of a clean merge is the local code that imports what upstream changed or deleted', async () => {
    const { worktree, local, official } = await merge(
      {
        [PLUGIN]: '\uFEFFimport { a } from "@dsh/llm";\r\nawait import("@dsh/llm/removed");\r\n',
        'plugins/other/src/index.ts': "import 'node:fs';",
        'plugins/other/src/index.test.ts': "import '@dsh/llm';",
      },
      {
        'packages/llm/src/wire.ts': '// changed',
        'packages/llm/src/deep.ts': '// no contract',
        'packages/llm/src/removed.ts': null,
        'packages/ui/src/index.ts': '// too',
      },
    );

    expect(await overlapScope(worktree, local, official)).toMatchObject({
      scope: ['packages/llm/src/wire.ts', PLUGIN],
      changedUpstream: ['packages/llm/src/removed.ts', 'packages/llm/src/wire.ts'],
    });
  });

  it('of a conflict is the file, its manifests and its direct imports, but no link', async () => {
    const file = 'packages/llm/src/index.ts';
    const { worktree, conflicts } = await merge(
      { [file]: "export * from './wire.js';\nimport '../../../link.ts';\n" },
      { [file]: "export * from './wire.js';\n// theirs\n" },
    );

    expect(await conflictScope(worktree, conflicts)).toEqual([
      'packages/llm/package.json',
      file,
      'packages/llm/src/wire.ts',
      'packages/llm/tsconfig.json',
    ]);
  });

  it('of a repair is what the build names, however it spells the path', async () => {
    const { worktree } = await merge({ [PLUGIN]: '' }, { 'new.ts': '' });
    const named = (output: string) => repairScope(worktree, output);

    expect(await named(`\u001B[96m${PLUGIN.replaceAll('/', '\\')}\u001B[0m:1:1 - error`)).toEqual([PLUGIN]);
    expect(await named(`at ${worktree}/new.ts:1`)).toEqual(['new.ts']);
    expect(await named('packages/ui build: src/index.ts(1,1): error')).toEqual(['packages/ui/src/index.ts']);
    expect(await named('node_modules/x/new.ts and README.md')).toEqual([]);
  });
});

describe('the review', () => {
  it('sees new, ignored and emptied files', async () => {
    const { worktree, tree } = await merge({ [PLUGIN]: 'code' }, { 'new.ts': '' });
    writeFiles(worktree, { [PLUGIN]: '', 'extra.ts': 'x', 'lib/hidden.js': 'x' });

    const work = await collectWork(worktree, { tree, untracked: [] });

    expect(new Repository(worktree).git('ls-tree', '-r', work.tree, 'plugins')).toBe('');
    expect(() => assertInScope(work, [PLUGIN])).toThrow('outside its scope: extra.ts, lib.');
  });

  it('refuses a conflict in a binary file, which no marker would show', async () => {
    const { worktree, conflicts } = await merge(
      { 'a.ts': 'ours', 'a.png': '\0ours' },
      { 'a.ts': 'theirs', 'a.png': '\0theirs' },
    );
    expect(() => assertResolvable(worktree, conflicts)).toThrow('are in conflict: a.png. Merge by hand.');
  });

  it('finds any marker that is left, with CRLF too, but not an underline that was there', async () => {
    const { worktree, local, official } = await merge({ 'a.ts': 'ours' }, { 'a.ts': 'theirs' });
    const review = () => assertNoMarkers(worktree, ['a.ts', 'README.md', 'deleted.ts'], [local, official]);
    await expect(review()).rejects.toThrow('Conflict markers remain in a.ts.');

    writeFiles(worktree, { 'a.ts': 'ours\r\n=======\r\ntheirs\r\n' });
    await expect(review()).rejects.toThrow('a.ts');
    writeFiles(worktree, { 'a.ts': 'both' });
    await expect(review()).resolves.toBeUndefined();
  });
});
