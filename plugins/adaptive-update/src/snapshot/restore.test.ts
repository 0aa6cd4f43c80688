import { copyFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, it, vi } from 'vitest';
import { readFiles, writeFiles } from '../test-support/repository.ts';
import { scratchFolder } from '../test-support/scratch.ts';
import { restoreHome } from './restore.ts';
import { homeWithout } from './scan.ts';
import { Snapshot } from './snapshot.ts';

vi.mock('node:fs/promises', async (original) => {
  const real = await original<typeof import('node:fs/promises')>();
  return { ...real, copyFile: vi.fn(real.copyFile) };
});

it('restores every conversation on a disk with no room for a copy', async () => {
  const root = scratchFolder();
  const [home, displaced] = [join(root, 'home'), join(root, 'displaced')];
  const conversations = { 'sessions/a': 'one', 'sessions/b': 'two' };
  const migrated = { 'sessions/a': 'migrated', 'sessions/b': 'migrated' };
  writeFiles(home, conversations);
  const snapshot = new Snapshot(homeWithout(home, []), join(root, 'snapshot'));
  await snapshot.catchUp();
  writeFiles(home, migrated);
  vi.mocked(copyFile).mockRejectedValue(Object.assign(new Error('full'), { code: 'ENOSPC' }));

  await restoreHome(snapshot, displaced);
  await restoreHome(snapshot, displaced);

  expect(readFiles(home)).toEqual(conversations);
  expect(readFiles(displaced)).toEqual(migrated);
});
