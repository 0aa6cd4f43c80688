/** What an install reports. A cached host reports nothing. */
export type HostProgress = { version: string } & (
  | { stage: 'waiting' | 'resolving' | 'installed' }
  | { stage: 'downloading'; done: number; total: number }
  | { stage: 'retrying'; reason: string }
);

export type OnHostProgress = (progress: HostProgress) => void;

/** One line for people. */
export function describeProgress(progress: HostProgress): string {
  const host = `DSH ${progress.version}`;
  switch (progress.stage) {
    case 'waiting':
      return `Waiting for another process that is installing ${host}`;
    case 'resolving':
      return `Resolving the parts of ${host}`;
    case 'downloading':
      return `Downloading ${host}: ${progress.done} of ${progress.total} packages`;
    case 'retrying':
      return `Retrying a download for ${host}: ${progress.reason}`;
    case 'installed':
      return `Installed ${host}`;
  }
}
