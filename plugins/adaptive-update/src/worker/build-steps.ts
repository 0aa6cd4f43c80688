// From a merged candidate to a sealed release.
import { symlink } from 'node:fs/promises';
import { delimiter, join, sep } from 'node:path';
import { repairScope } from '../agent/scope.ts';
import { repairTask } from '../agent/task.ts';
import { gitPaths } from '../git/git.ts';
import { commitTree, resetWorktree, unregisterWorktree } from '../git/worktree.ts';
import { guardEntry } from '../release/entry-guard.ts';
import { planSwitch } from '../release/plan.ts';
import { type CauseCode, isDiskFull, listSome, UpdateError } from '../state/cause.ts';
import { exists, move, remove, syncTree } from '../state/durable.ts';
import { builtCommit, recorded } from '../state/journal.ts';
import { programPath } from '../state/paths.ts';
import type { StepName } from '../state/steps.ts';
import { writeStored } from '../state/stored.ts';
import { type CommandResult, runCommand } from './command.ts';
import { superviseAgent } from './merge-steps.ts';
import type { Update } from './update.ts';

function buildEnvironment({ env, journal, work }: Update): NodeJS.ProcessEnv {
  // `pnpm dsh` put the live tools on PATH. The candidate must build with its own.
  const withoutLiveTools = (path = ''): string =>
    path
      .split(delimiter)
      .filter((folder) => !folder.startsWith(join(journal.checkout, 'node_modules') + sep))
      .join(delimiter);
  const inherited = Object.entries(env).map(([name, value]) => [
    name,
    /^path$/i.test(name) ? withoutLiveTools(value) : value,
  ]);
  // CI stops pnpm from prompting, and upstream's postinstall from writing hooks into the user's repository.
  return { ...Object.fromEntries(inherited), CI: 'true', DSH_HOME: join(work.scratch, 'build-home') };
}

function runInCandidate(update: Update, command: string[]): Promise<CommandResult> {
  const timeoutMs = update.journal.settings.commandTimeoutMs;
  return runCommand(update, command, { cwd: update.work.candidate, env: buildEnvironment(update), timeoutMs });
}

function assertSucceeded(code: CauseCode, command: string[], { failure, output }: CommandResult): void {
  if (failure)
    throw new UpdateError(isDiskFull(output) ? 'disk-full' : code, `"${command.join(' ')}" ${failure}.\n${output}`);
}

export async function install(update: Update): Promise<void> {
  const command = update.journal.settings.install;
  assertSucceeded('install-failed', command, await runInCandidate(update, command));
}

export async function build(update: Update): Promise<StepName | void> {
  const command = update.journal.settings.build;
  const result = await runInCandidate(update, command);
  const isRepairable = result.failure && result.exited && !isDiskFull(result.output);
  if (!isRepairable) return assertSucceeded('build-failed', command, result);
  update.journal.buildOutput = result.output;
  return 'repair';
}

export async function repair(update: Update): Promise<void> {
  const { journal, work } = update;
  const [candidate, output] = [recorded(journal.commits.candidate), recorded(journal.buildOutput)];
  await resetWorktree(work.candidate, candidate);
  const scope = [...new Set([...(await repairScope(work.candidate, output)), ...journal.scope])];
  const assignment = { scope, task: repairTask(scope, output), timeoutMs: journal.settings.agentTimeoutMs };
  const tree = await superviseAgent(update, candidate, assignment);
  journal.commits.repaired = await commitTree(work.candidate, tree, [candidate], 'Repair the build after the merge');
}

export async function rebuild(update: Update): Promise<void> {
  const command = update.journal.settings.build;
  assertSucceeded('build-failed', command, await runInCandidate(update, command));
}

async function writePlan({ journal, work }: Update): Promise<void> {
  const { checkout, entry, commits, settings } = journal;
  const rewritten = await gitPaths(work.candidate, 'diff', '--name-only', 'HEAD');
  if (rewritten.length > 0) {
    throw new UpdateError('build-failed', `The install or the build changed tracked files: ${listSome(rewritten)}.`);
  }
  if (!settings.launch && !exists(join(work.candidate, entry))) {
    throw new UpdateError('build-failed', `The new release has no ${entry}. Set "launch" to its start command.`);
  }
  const releases = { checkout, candidate: work.candidate, local: commits.local, built: builtCommit(journal), entry };
  writeStored(work.plan, { moves: await planSwitch(releases) });
}

/** Turns the worktree into plain files that are safely on disk, and lists the renames that will put them live. */
export async function seal(update: Update): Promise<void> {
  const { journal, work } = update;
  if (!exists(work.plan)) await writePlan(update);
  if (!exists(work.incoming)) {
    await unregisterWorktree(journal.checkout, work.candidate);
    await remove(join(work.candidate, '.git'));
    move(work.candidate, work.incoming);
  }
  // pnpm's shims, Windows junctions and some bundlers hold the path they were built at. It now leads to the checkout.
  if (!exists(work.candidate)) await symlink(journal.checkout, work.candidate, 'junction');
  guardEntry(join(work.incoming, journal.entry), programPath(update.stateDir, 'recover'));
  await syncTree(work.incoming);
  journal.sealedAt = Date.now();
}
