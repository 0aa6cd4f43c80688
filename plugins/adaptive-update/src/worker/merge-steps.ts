// From the official commit to a merged candidate. The live product is only read.
import { statSync, writeFileSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { assertInScope, assertNoMarkers, assertResolvable, collectWork } from '../agent/review.ts';
import { runAgent } from '../agent/run-agent.ts';
import { conflictScope, overlapScope } from '../agent/scope.ts';
import { clipDiff, compatibilityTask, conflictTask } from '../agent/task.ts';
import { diff, untrackedPaths } from '../git/git.ts';
import { fetchOfficial, isIntegrated, officialCommit } from '../git/official.ts';
import { commitTree, mergeInWorktree, removeWorktree, resetWorktree, stageAll } from '../git/worktree.ts';
import { assertCanSnapshot, assertFreeSpace, MARGIN_BYTES } from '../snapshot/capacity.ts';
import { UpdateError } from '../state/cause.ts';
import { writeDurably } from '../state/durable.ts';
import { recorded } from '../state/journal.ts';
import type { StepName } from '../state/steps.ts';
import type { Update } from './update.ts';

const RESERVE_BYTES = 2 ** 20;

export async function pin({ journal, cancelled }: Update): Promise<StepName | void> {
  const remote = { checkout: journal.checkout, remoteName: journal.remoteName, branch: journal.settings.branch };
  const official = await officialCommit(remote, cancelled);
  if (await isIntegrated(journal.checkout, official)) {
    journal.commits.official = official;
    journal.outcome = 'up-to-date';
    return 'cleanup';
  }
  await fetchOfficial(remote, cancelled);
  journal.commits.official = official;
}

/** Finds out what would stop the cutover before a model request and a build are spent. */
export async function preflight({ journal, paths, work, snapshot }: Update): Promise<void> {
  await mkdir(work.scratch, { recursive: true });
  if (statSync(work.root).dev !== statSync(journal.checkout).dev) {
    const message = `${journal.checkout} is the root of its file system. Move it into a folder there.`;
    throw new UpdateError('unsupported-checkout', message);
  }
  assertFreeSpace(work.root, MARGIN_BYTES, 'The candidate');
  await assertCanSnapshot(snapshot.home, paths.snapshots, journal.settings.snapshot);
  writeFileSync(paths.reserve, Buffer.alloc(RESERVE_BYTES, 1), { flush: true });
}

export async function trialMerge({ journal, work }: Update): Promise<void> {
  const { checkout, commits } = journal;
  journal.conflicts = await mergeInWorktree(checkout, work.review, commits.local, recorded(commits.official));
  assertResolvable(work.review, journal.conflicts);
  await removeWorktree(checkout, work.review);
}

export async function candidate({ journal, work }: Update): Promise<void> {
  const { checkout, commits } = journal;
  const conflicts = await mergeInWorktree(checkout, work.candidate, commits.local, recorded(commits.official));
  if (conflicts.join('\0') !== journal.conflicts.join('\0')) throw new Error('The merge came out differently twice.');
  journal.mergedTree = await stageAll(work.candidate);
}

export interface Assignment {
  scope: string[];
  task: string;
  timeoutMs?: number;
}

async function mergeAssignment({ journal, work }: Update): Promise<Assignment> {
  const { conflicts, commits, settings } = journal;
  if (conflicts.length > 0) {
    const scope = await conflictScope(work.candidate, conflicts);
    return { scope, task: conflictTask(scope, conflicts) };
  }
  const official = recorded(commits.official);
  const { scope, base, changedUpstream } = await overlapScope(work.candidate, commits.local, official);
  const upstreamDiff = await diffOf(work.candidate, base, official, changedUpstream);
  return { scope, task: compatibilityTask(scope, upstreamDiff), timeoutMs: settings.agentTimeoutMs };
}

/** File by file, since all the paths at once may not fit on a command line. */
async function diffOf(worktree: string, from: string, to: string, files: string[]): Promise<string> {
  const diffs: string[] = [];
  for (const file of files) diffs.push(await diff(worktree, from, to, [file]));
  return diffs.join('\n');
}

/** Runs the agent on the worktree, which holds `tree`, and returns the tree it leaves if that passes review. */
export async function superviseAgent(
  update: Update,
  tree: string,
  { scope, task, timeoutMs }: Assignment,
): Promise<string> {
  const { journal, paths } = update;
  const worktree = update.work.candidate;
  const untracked = await untrackedPaths(worktree);
  await runAgent(update, scope, task, timeoutMs);

  const work = await collectWork(worktree, { tree, untracked });
  writeDurably(paths.agentDiff, clipDiff(await diff(worktree, recorded(journal.mergedTree), work.tree)));
  assertInScope(work, scope);
  const parents = [journal.commits.local, recorded(journal.commits.official)];
  await assertNoMarkers(worktree, [...journal.conflicts, ...work.changed], parents);
  return work.tree;
}

export async function adapt(update: Update): Promise<void> {
  const { journal, work } = update;
  const [mergedTree, official] = [recorded(journal.mergedTree), recorded(journal.commits.official)];
  await resetWorktree(work.candidate, mergedTree);
  const assignment = await mergeAssignment(update);
  journal.scope = assignment.scope;
  const tree = await superviseAgent(update, mergedTree, assignment);
  const message = `Merge official ${journal.settings.branch} at ${official.slice(0, 10)}`;
  journal.commits.candidate = await commitTree(work.candidate, tree, [journal.commits.local, official], message);
}
