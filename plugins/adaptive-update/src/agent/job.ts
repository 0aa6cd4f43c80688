import { readFileSync } from 'node:fs';
import { join } from 'node:path';

/** What the worker leaves in the private home for the two modules that run inside the agent's process. */
export interface AgentJob {
  worktree: string;
  scope: string[];
  task: string;
}

export const JOB_FILE = 'job.json';
/** Left by the guard. Newer hosts only warn when a plugin fails to load, and run the agent anyway. */
export const GUARDED_FILE = 'guarded';

export function inPrivateHome(file: string): string {
  return join(process.env.DSH_HOME ?? '', file);
}

export function readJob(): AgentJob {
  return JSON.parse(readFileSync(inPrivateHome(JOB_FILE), 'utf8')) as AgentJob;
}
