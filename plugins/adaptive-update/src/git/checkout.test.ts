import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { Repository } from '../test-support/repository.ts';
import { scratchFolder } from '../test-support/scratch.ts';
import { cleanPosition } from './checkout.ts';
import { findOfficialRemote, officialCommit } from './official.ts';

const OFFICIAL = 'https://localhost/deepseek-ai/deepseek-harness.git';
const create = () => Repository.create(join(scratchFolder(), 'checkout'), { file: '' });

describe('a checkout', () => {
  // These remotes are only read from the configuration. Nothing is fetched from them.
  it.for([
    'https://localhost/deepseek-ai/deepseek-harness',
    'git@localhost:DeepSeek-AI/deepseek-harness.git',
    'ssh://git@localhost/deepseek-ai/deepseek-harness.git/',
  ])('has its official remote found at %s, and not at a fork', async (url) => {
    const checkout = create();
    checkout.git('remote', 'add', 'origin', 'https://localhost/fork/deepseek-harness.git');
    await expect(findOfficialRemote(checkout.path, OFFICIAL)).rejects.toThrow('git remote add upstream');

    checkout.git('remote', 'add', 'official.mirror', url);
    expect(await findOfficialRemote(checkout.path, OFFICIAL)).toBe('official.mirror');
    expect(await findOfficialRemote(checkout.path, 'origin')).toBe('origin');
  });

  it('names a branch that the remote lacks', async () => {
    const checkout = create().cloneTo(join(scratchFolder(), 'clone'));
    const official = { checkout: checkout.path, remoteName: 'upstream', branch: 'main' };
    await expect(officialCommit(official, new AbortController().signal)).rejects.toThrow('has no branch "main"');
  });

  it('is refused off a branch, or with submodules', async () => {
    const checkout = create();
    expect(await cleanPosition(checkout.path)).toEqual({ commit: checkout.head, branchRef: 'refs/heads/master' });
    checkout.commit({ '.gitmodules': '' });
    await expect(cleanPosition(checkout.path)).rejects.toThrow('submodules');
    checkout.git('switch', '--detach');
    await expect(cleanPosition(checkout.path)).rejects.toThrow('not on a branch');
  });
});
