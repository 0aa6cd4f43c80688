import { cpSync, existsSync, linkSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { exists, move } from '../state/durable.ts';
import { type Files, readFiles, Repository, writeFiles } from '../test-support/repository.ts';
import { scratchFolder } from '../test-support/scratch.ts';
import { guardEntry, HELD_SUFFIX, releaseEntry } from './entry-guard.ts';
import { planSwitch } from './plan.ts';
import { rescueEdits, type Swap, swapBack, swapIn } from './swap.ts';

const OLD: Files = {
  '.gitignore': 'lib/\nnode_modules/\n.env\n',
  'package.json': '{}',
  'same.js': 'same',
  'changed.js': 'old',
  'becomes-folder': 'file',
  'becomes-file/inside': 'folder',
  'packages/gone/index.js': 'gone',
};
const CHANGES: Files = {
  'becomes-folder': null,
  'becomes-file': null,
  'packages/gone': null,
  'changed.js': 'new',
  'packages/新/index.js': 'added',
};
const USERS_OWN = { '.env': 'secret' };

async function setUp(entry: string) {
  const root = scratchFolder();
  const checkout = Repository.create(join(root, 'checkout'), OLD);
  const candidate = checkout.cloneTo(join(root, 'incoming'));
  writeFiles(candidate.path, CHANGES);
  const built = candidate.commit({ 'becomes-folder/inside': 'folder', 'becomes-file': 'file' });
  checkout.git('fetch', '--quiet', candidate.path);
  writeFiles(checkout.path, {
    ...USERS_OWN,
    'lib/bin.js': 'old',
    'lib/stale.js': '',
    'packages/gone/node_modules/x': '',
  });
  writeFiles(candidate.path, { 'lib/bin.js': 'new', 'node_modules/dependency': 'new' });

  const expected = { old: readFiles(checkout.path), new: { ...readFiles(candidate.path), ...USERS_OWN } };
  const moves = await planSwitch({
    checkout: checkout.path,
    candidate: candidate.path,
    local: checkout.head,
    built,
    entry,
  });
  guardEntry(join(candidate.path, entry), 'recover.mjs');
  for (const { path } of [checkout, candidate]) writeFiles(path, { '.git': null });

  function freshSwap(): Swap {
    const copy = scratchFolder();
    cpSync(root, copy, { recursive: true });
    const [live, incoming, outgoing, displaced] = ['checkout', 'incoming', 'outgoing', 'displaced'].map((name) =>
      join(copy, name),
    );
    guardEntry(join(live!, entry), 'recover.mjs');
    return { moves, checkout: live!, incoming: incoming!, outgoing: outgoing!, displaced: displaced! };
  }
  return { moves, expected, freshSwap };
}

describe.for([
  ['an unchanged source file', 'same.js'],
  ['a changed source file', 'changed.js'],
  ['build output', 'lib/bin.js'],
] as const)('a swap whose start script is %s', ([, entry]) => {
  async function finish(swap: Swap, direction: typeof swapIn) {
    guardEntry(join(swap.checkout, entry), 'recover.mjs');
    await direction(swap);
    expect(readFileSync(join(swap.checkout, entry), 'utf8')).toContain('recover.mjs');
    releaseEntry(join(swap.checkout, entry));
    return readFiles(swap.checkout);
  }

  it('can be finished or undone after a cut between any two renames, and again after that', async () => {
    const { moves, expected, freshSwap } = await setUp(entry);
    for (let renames = 0; renames <= moves.length * 2; renames++) {
      for (const direction of ['new', 'old'] as const) {
        const swap = freshSwap();
        const done = Math.floor(renames / 2);
        await swapIn({ ...swap, moves: moves.slice(0, done) });
        const half = renames % 2 === 1 ? moves[done]!.path : undefined;
        if (half && exists(join(swap.checkout, half))) move(join(swap.checkout, half), join(swap.outgoing, half));

        for (let run = 0; run < 2; run++) {
          expect(await finish(swap, direction === 'new' ? swapIn : swapBack)).toEqual(expected[direction]);
        }
        expect(existsSync(swap.displaced)).toBe(false);
      }
    }
  });

  it('leaves nothing behind after a cut while the stand-in was being written', async () => {
    const { expected, freshSwap } = await setUp(entry);
    const swap = freshSwap();
    const script = join(swap.checkout, entry);
    move(script, `${script}.tmp`);
    linkSync(script + HELD_SUFFIX, script);

    expect(await finish(swap, swapBack)).toEqual(expected.old);
  });

  it('puts back the very same files, also where the user deleted or recreated one meanwhile', async () => {
    const { expected, freshSwap } = await setUp(entry);
    const swap = freshSwap();
    const { ino } = statSync(join(swap.checkout, 'lib/stale.js'));
    await finish(swap, swapIn);
    expect(existsSync(join(swap.checkout, 'packages/gone'))).toBe(false);
    writeFiles(swap.checkout, { 'becomes-file': null, 'packages/gone/index.js': 'recreated' });

    await finish(swap, swapBack);
    expect(await finish(swap, swapBack)).toEqual(expected.old);
    expect(statSync(join(swap.checkout, 'lib/stale.js')).ino).toBe(ino);
    expect(readFiles(swap.displaced)).toEqual({ 'packages/gone/index.js': 'recreated' });
  });
});

it("leaves the user's ignored files in place, and saves those that a tracked file replaces", async () => {
  const root = scratchFolder();
  const checkout = Repository.create(join(root, 'checkout'), {
    '.gitignore': 'tmp/\nlib/\neditor.json\n',
    'scripts/run.js': '',
    'config.js': 'old',
  });
  const candidate = checkout.cloneTo(join(root, 'incoming'));
  const built = candidate.commit({ '.gitignore': 'tmp/\nlib/\n', 'editor.json': 'theirs', 'config.js': 'new' });
  checkout.git('fetch', '--quiet', candidate.path);
  checkout.git('update-index', '--skip-worktree', 'config.js');
  const staying = { 'tmp/notes': 'mine', 'scripts/lib/helper.js': 'mine' };
  const replaced = { 'editor.json': 'mine', 'config.js': 'mine' };
  writeFiles(checkout.path, { ...staying, ...replaced, 'tmp/stamp': 'old' });
  writeFiles(candidate.path, { 'tmp/stamp': 'new' });

  const releases = { checkout: checkout.path, candidate: candidate.path, local: checkout.head, built, entry: 'bin.js' };
  const folders = { incoming: candidate.path, outgoing: join(root, 'outgoing'), displaced: join(root, 'displaced') };
  const swap = { moves: await planSwitch(releases), checkout: checkout.path, ...folders };
  await swapIn(swap);
  await rescueEdits(swap, Infinity);

  expect(readFiles(checkout.path)).toMatchObject({ ...staying, 'tmp/stamp': 'new', 'config.js': 'new' });
  expect(readFiles(swap.displaced)).toEqual(replaced);
});
