// Preloaded into the agent's process, after the stable release's own `--import tsx/esm`. Started in the candidate,
// tsx would take the candidate's tsconfig paths and run its sources in place of the stable ones.
import { isMainThread } from 'node:worker_threads';
import { readJob } from './job.ts';

if (isMainThread) {
  const { worktree, task } = readJob();
  process.chdir(worktree);
  // A task with a diff in it is longer than Windows allows a command line to be.
  process.argv.push(task);
}
