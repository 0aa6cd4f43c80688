// What the worker and a running DSH say to each other. It goes over a private loopback port that exists only during
// an update, because the public API needs a browser's cookie on newer hosts and must not be able to stop DSH.

/** Written to `hosts/<pid>.json`, readable by the user alone. */
export interface HostRecord {
  pid: number;
  port: number;
  token: string;
  /** Present if a worker launched this process. */
  nonce?: string;
}

export const NONCE_VARIABLE = 'DSH_ADAPTIVE_UPDATE_NONCE';

/** What DSH is in the middle of. All zero means idle. */
export interface Activity {
  /** Running turns, those of child agents included, and maintenance such as compaction. */
  agents: number;
  queuedPrompts: number;
  jobs: number;
  requests: number;
}

export function isIdle(activity: Activity): boolean {
  return Object.values(activity).every((count) => count === 0);
}

export interface ModelAccess {
  /** Sections for the private home's settings file: the provider's endpoint and models. */
  settings: Record<string, unknown>;
  /** The one credential, as an environment variable. */
  credential: { name: string; value: string };
}

/** How well the old release works. The new one is held to that and no more. */
export interface Baseline {
  /** Conversations that load. */
  sessions: string[];
  inactivePlugins: string[];
}

export interface Control {
  ping(): boolean;
  /** Reads the journal now, and admits users or holds them back as it says. */
  refresh(): void;
  modelAccess(): Promise<ModelAccess>;
  baseline(): Promise<Baseline>;
  isIdle(): Promise<boolean>;
  /** If nothing is running: holds everything new back, flushes, and shuts DSH down. Otherwise false. */
  stopIfIdle(): Promise<boolean>;
  stop(): void;
  /** Resolves once every other plugin is active. */
  booted(inactiveBefore: string[]): Promise<{ checkout: string | undefined }>;
  checkServing(sessionIds: string[]): Promise<void>;
}

/** How DSH was started. */
export interface Launch {
  execPath: string;
  execArgv: string[];
  entry: string;
  args: string[];
  cwd: string;
}

/** What a supervisor starts from. It travels through pipes and never to disk, since the environment holds secrets. */
export interface Handoff {
  stateDir: string;
  /** Names this supervisor. */
  supervisor: string;
  env: NodeJS.ProcessEnv;
  /** The DSH process that started the supervisor, if one did. */
  hostPid?: number;
}
