import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { listSome, UpdateError } from '../state/cause.ts';
import type { Journal } from '../state/journal.ts';
import { gitPaths, tryGit } from './git.ts';

export interface Position {
  commit: string;
  branchRef: string;
}

/** Where a checkout stands. Throws unless it is clean and on a branch. */
export async function cleanPosition(checkout: string): Promise<Position> {
  const [head, changes] = await Promise.all([
    tryGit(checkout, ['rev-parse', 'HEAD', '--symbolic-full-name', 'HEAD']),
    gitPaths(checkout, 'status', '--porcelain', '--no-renames', '--untracked-files=normal'),
  ]).catch((error: Error) => {
    throw new UpdateError('unsupported-checkout', `Git cannot read ${checkout}: ${error.message}`);
  });
  if (changes.length > 0) {
    const files = listSome(changes.map((line) => line.slice('XY '.length)));
    throw new UpdateError('dirty-tree', `${checkout} has uncommitted changes: ${files}. Commit or stash them.`);
  }
  const [commit = '', branchRef = ''] = head.stdout.split('\n');
  if (!head.ok || !branchRef.startsWith('refs/heads/')) {
    throw new UpdateError('unsupported-checkout', `${checkout} is not on a branch. Run "git switch <branch>" there.`);
  }
  if (existsSync(join(checkout, '.gitmodules'))) {
    throw new UpdateError('unsupported-checkout', `${checkout} has Git submodules. Update it by hand.`);
  }
  return { commit, branchRef };
}

export async function assertCheckoutUnchanged({ checkout, commits, branchRef }: Journal): Promise<void> {
  const position = await cleanPosition(checkout).catch((error: Error) => {
    throw new UpdateError('checkout-changed', error.message);
  });
  if (position.commit !== commits.local || position.branchRef !== branchRef) {
    const now = `${position.branchRef} at ${position.commit.slice(0, 10)}`;
    throw new UpdateError('checkout-changed', `The checkout moved to ${now} during the update. Start it again.`);
  }
}
