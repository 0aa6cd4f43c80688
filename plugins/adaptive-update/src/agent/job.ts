import { readFileSync } from 'node:fs';
import { join } from 'node:path';

/** What the worker leaves in the private home for the two modules that run inside the agent's process. */
export interface AgentJob {
  worktree: string;
  scope: string[];
  task: string;
}

export const JOB_FILE = 'job.json';

export function readJob(): AgentJob {
  return JSON.parse(readFileSync(join(process.env.DSH_HOME ?? '', JOB_FILE), 'utf8')) as AgentJob;
}
