/** What the kit and its probe inside a host process say to each other, over Node's IPC channel. */

/** Passed to the probe as JSON in the environment. */
export interface ProbeSettings {
  packageDir: string;
  cli: string;
  /** The profile's node_modules: code in there is a plugin's, as host packages are linked from elsewhere. */
  pluginsDir: string;
  /** Host packages to load while the process waits for `start`. */
  preload: string[];
}

export const PROBE_SETTINGS_VARIABLE = 'DSH_KIT_PROBE';

/** A line that the host or a plugin gave to `ctx.logger`, which DSH does not print. */
export interface LogEntry {
  level: 'error' | 'warn' | 'info' | 'debug';
  name: string;
  text: string;
  /** True if plugin code made the call, false if the host did. */
  byPlugin: boolean;
  /** The plugin's stack frames at that call, innermost first. */
  site?: string;
}

export type ResourceKind =
  | 'route'
  | 'page transform'
  | 'tool'
  | 'listener'
  | 'effect'
  | 'timer'
  | 'interval'
  | 'server'
  | 'socket'
  | 'watcher'
  | 'worker'
  | 'child process';

/** Something that plugin code made and that is still there. */
export interface Resource {
  kind: ResourceKind;
  label: string;
  /** The plugin's stack frames where it was made, innermost first. */
  site: string;
  /** Made while a module was first imported, so it does not pile up with each enable. */
  atImport: boolean;
  /** An unref'd one-shot timer: it holds nothing open and ends by itself. */
  expires: boolean;
}

export interface Route {
  kind: 'exact' | 'prefix' | 'upgrade';
  path: string;
  /** Absent for the host's own. */
  site?: string;
}

export type FiberState = 'pending' | 'loading' | 'active' | 'failed' | 'disposed' | 'unloading';

export interface FiberReport {
  name: string;
  state: FiberState;
  /** The services that it waits for. */
  missing: string[];
  error?: string;
}

/** A row that a plugin's patch inserts. */
export interface RowReport {
  id: string | undefined;
  name: string;
  state: FiberState | 'disabled' | 'absent';
  missing: string[];
  error?: string;
  /** The fibers of `ctx.inject` and `ctx.plugin` calls under the row. */
  nested: FiberReport[];
}

/** An event that plugin code appended to a session. */
export interface SessionWrite {
  sessionId: string;
  seq: number;
  site: string;
}

/** An error that left a Cordis listener of a plugin. */
export interface ListenerError {
  message: string;
  /** Its stack, then the frames that added the listener. */
  trace: string;
}

/** What else to wait for. */
export interface SettleOptions {
  /** The end of every running turn, such as one that a plugin started. */
  turns?: boolean;
  /** One more round of each short interval and polling loop. */
  loops?: boolean;
}

export interface ProbeMethods {
  evaluate(source: string, argument: unknown): Promise<unknown>;
  rows(packageName: string): Promise<RowReport[]>;
  setEnabled(packageName: string, enabled: boolean): Promise<void>;
  resources(): Resource[];
  routes(): Route[];
  /** Resolves once plugins' short-lived work has ended and every live session is on disk. */
  settle(options?: SettleOptions): Promise<void>;
  /** The packages behind every loaded row, to preload next time. */
  loadedPackages(): string[];
}

export type KitMessage = { type: 'start' } | { type: 'call'; id: number; method: keyof ProbeMethods; args: unknown[] };

export type ProbeMessage =
  | { type: 'preloaded' }
  | { type: 'booted' }
  | { type: 'result'; id: number; value?: unknown; error?: string }
  | { type: 'log'; entry: LogEntry }
  | { type: 'unhandled' | 'contained'; text: string }
  | { type: 'listener threw'; thrown: ListenerError }
  | { type: 'write'; write: SessionWrite }
  | { type: 'child'; pid: number; running: boolean };
