import { join } from 'node:path';
import { expect, it } from 'vitest';
import type { Journal } from '../state/journal.ts';
import { Repository, writeFiles } from '../test-support/repository.ts';
import { scratchFolder } from '../test-support/scratch.ts';
import { advanceBranch, rewindBranch } from './branch.ts';

it('moves the branch back when a stale lock kept the index from following it', async () => {
  const checkout = Repository.create(join(scratchFolder(), 'checkout'), { file: 'old' });
  const commits = { local: checkout.head, candidate: checkout.commit({ file: 'new' }) };
  checkout.git('reset', '--hard', commits.local);
  writeFiles(checkout.path, { '.git/index.lock': '' });
  const journal = { checkout: checkout.path, branchRef: 'refs/heads/master', commits } as Journal;

  await expect(advanceBranch(journal)).rejects.toThrow('index.lock');
  await rewindBranch(journal, 'kept');

  expect(checkout.head).toBe(commits.local);
  expect(checkout.git('status', '--porcelain')).toBe('');
});
