import type { Cause } from './cause.ts';
import type { Baseline, Launch } from './control.ts';
import type { Settings } from './settings.ts';
import type { StepName } from './steps.ts';
import { readStored, writeStored } from './stored.ts';
import { statePaths } from './paths.ts';

export type Outcome = 'updated' | 'up-to-date' | 'cancelled' | 'failed' | 'rolled-back';

export interface DshProcess {
  pid: number;
  /** Present if the updater launched it, as the leader of a process group. */
  nonce?: string;
}

/** Everything about one update, so that any process can take it further. Holds no secret. */
export interface Journal {
  id: string;
  step: StepName;
  /** How many workers have died in this step. */
  deaths: number;
  startedAt: number;
  stepStartedAt: number;
  settings: Settings;
  checkout: string;
  /** The script DSH was started with, relative to the checkout. */
  entry: string;
  launch: Launch;
  dshHome: string;
  remoteName: string;
  branchRef: string;
  commits: { local: string; official?: string; candidate?: string; repaired?: string };
  /** The supervisor in charge. A different one means that the last one died. */
  supervisor: string;
  /** The DSH process that this update must stop, if it has to. Reset by each new supervisor, since ids are reused. */
  process?: DshProcess;
  conflicts: string[];
  /** The merge as Git left it, markers included. */
  mergedTree?: string;
  /** The files that the agent may read and change. */
  scope: string[];
  buildOutput?: string;
  sealedAt?: number;
  baseline: Baseline;
  /** Set before the new release first runs on the user's data. */
  tried?: boolean;
  outcome?: Outcome;
  cause?: Cause;
  /** What went wrong while rolling back or cleaning up. */
  warnings: string[];
  /** Folders and branches that hold what a rollback or a switch displaced. */
  kept: string[];
  /** The last official commit that failed. Automatic checks pass over it. */
  failedCommit?: string;
}

export function readJournal(stateDir: string): Journal | undefined {
  return readStored<Journal>(statePaths(stateDir).journal);
}

export function writeJournal(stateDir: string, journal: Journal): void {
  writeStored(statePaths(stateDir).journal, journal);
}

export function isUnfinished(journal: Journal | undefined): journal is Journal {
  return journal !== undefined && journal.step !== 'done';
}

/** The commit that was built. */
export function builtCommit({ commits }: Journal): string {
  return recorded(commits.repaired ?? commits.candidate);
}

/** A value that an earlier step put in the journal. */
export function recorded<Value>(value: Value | undefined): Value {
  if (value === undefined) throw new Error('The journal lacks the result of an earlier step.');
  return value;
}
