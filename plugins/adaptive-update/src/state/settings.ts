/** The plugin's configuration with its defaults filled in. An update keeps the settings it started with. */
export interface Settings {
  remote: string;
  branch: string;
  install: string[];
  build: string[];
  /** Without one, DSH is started again with the command it is running now. */
  launch?: string[];
  provider: string;
  model: string;
  snapshot: 'auto' | 'reflink-only';
  checkEveryMs: number;
  agentTimeoutMs: number;
  commandTimeoutMs: number;
  readyTimeoutMs: number;
  survivalMs: number;
}

const MINUTE = 60_000;

/** The repository, branch and commands are those of upstream's README. */
export const DEFAULT_SETTINGS: Settings = {
  remote: 'https://github.com/deepseek-ai/deepseek-harness.git',
  branch: 'master',
  install: ['pnpm', 'install', '--frozen-lockfile'],
  build: ['pnpm', 'run', 'build'],
  provider: 'deepseek-official',
  model: 'deepseek-v4-flash-vision-exp',
  snapshot: 'auto',
  checkEveryMs: 6 * 60 * MINUTE,
  agentTimeoutMs: 5 * MINUTE,
  commandTimeoutMs: 60 * MINUTE,
  readyTimeoutMs: 3 * MINUTE,
  survivalMs: 10_000,
};
