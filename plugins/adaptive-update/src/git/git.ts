import { execFile } from 'node:child_process';
import { devNull } from 'node:os';

export interface GitResult {
  ok: boolean;
  stdout: string;
  stderr: string;
}

/** The user's hooks and recorded resolutions play no part, and what Git writes is synced. */
const SETTINGS = [
  `core.hooksPath=${devNull}`,
  'core.fsync=all',
  'core.longpaths=true',
  'rerere.enabled=false',
  'maintenance.auto=false',
  'gc.auto=0',
];
const ENVIRONMENT = { GIT_TERMINAL_PROMPT: '0', GIT_OPTIONAL_LOCKS: '0', GIT_LITERAL_PATHSPECS: '1', LC_ALL: 'C' };

/** For the commits that the updater makes: many people who run a checkout have no Git identity. */
const IDENTITY = {
  GIT_AUTHOR_NAME: 'DSH adaptive update',
  GIT_AUTHOR_EMAIL: 'adaptive-update@localhost',
  GIT_COMMITTER_NAME: 'DSH adaptive update',
  GIT_COMMITTER_EMAIL: 'adaptive-update@localhost',
};

export function tryGit(cwd: string, args: string[], signal?: AbortSignal): Promise<GitResult> {
  const fullArgs = [...SETTINGS.flatMap((setting) => ['-c', setting]), ...args];
  const env = { ...process.env, ...ENVIRONMENT, ...IDENTITY };
  return new Promise((resolve) => {
    execFile('git', fullArgs, { cwd, env, signal, maxBuffer: Infinity, windowsHide: true }, (error, stdout, stderr) => {
      resolve({ ok: !error, stdout, stderr: stderr.trim() || (error?.message ?? '') });
    });
  });
}

export async function git(cwd: string, ...args: string[]): Promise<string> {
  const { ok, stdout, stderr } = await tryGit(cwd, args);
  if (!ok) throw new Error(`git ${args[0]} failed: ${stderr}`);
  return stdout.replace(/\n$/, '');
}

/** The paths that a command lists, separated by NUL so that Git quotes none. */
export async function gitPaths(cwd: string, command: string, ...args: string[]): Promise<string[]> {
  return (await git(cwd, command, '-z', ...args)).split('\0').filter(Boolean);
}

export function changedPaths(cwd: string, from: string, to: string): Promise<string[]> {
  return gitPaths(cwd, 'diff-tree', '-r', '--name-only', '--no-renames', from, to);
}

export function diff(cwd: string, from: string, to: string, paths: string[] = []): Promise<string> {
  return git(cwd, '-c', 'core.quotePath=false', 'diff-tree', '-p', from, to, '--', ...paths);
}

/** What Git does not track, ignored or not. A folder that holds no tracked file counts as one path. */
export async function untrackedPaths(cwd: string): Promise<string[]> {
  const paths = await gitPaths(cwd, 'ls-files', '--others', '--directory');
  return paths.map((path) => path.replace(/\/$/, ''));
}
