/** What `dev` has to tell. Paths in `text` are those of the author's sources. */
export type DevEvent =
  /** A host is up. After the first time it is a new process, at the same address and with the same conversations. */
  | { type: 'started'; url: string; host: string; plugin: string; workspace: string }
  | { type: 'restarting'; reason: string }
  | { type: 'reloaded'; half: 'host' | 'browser' | 'both'; ms: number }
  | { type: 'log'; from: 'build' | 'host' | 'browser'; level: 'error' | 'warn' | 'info' | 'debug'; text: string }
  /** The saved code is not running. The next save tries again. */
  | { type: 'failed'; text: string };

export type OnDevEvent = (event: DevEvent) => void;
