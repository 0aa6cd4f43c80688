import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { homeWithout } from '../snapshot/scan.ts';
import { Snapshot } from '../snapshot/snapshot.ts';
import { causeOf, UpdateError } from '../state/cause.ts';
import type { Handoff } from '../state/control.ts';
import { exists } from '../state/durable.ts';
import { type Journal, writeJournal } from '../state/journal.ts';
import { type StatePaths, statePaths, type WorkPaths, workPaths } from '../state/paths.ts';
import type { StepName } from '../state/steps.ts';

/** Returns a step only to leave the order of the table. */
export type StepAction = (update: Update) => Promise<StepName | void>;

/** What every step works with. Changes to `journal` are saved when the step ends. */
export class Update {
  readonly journal: Journal;
  readonly stateDir: string;
  /** The environment DSH was started in. */
  readonly env: NodeJS.ProcessEnv;
  readonly paths: StatePaths;
  readonly work: WorkPaths;
  readonly snapshot: Snapshot;
  readonly snapshotDir: string;
  readonly displacedDir: string;
  readonly #cancellation = new AbortController();

  constructor({ stateDir, env }: Handoff, journal: Journal) {
    this.journal = journal;
    this.stateDir = stateDir;
    this.env = env;
    this.paths = statePaths(stateDir);
    this.work = workPaths(stateDir, journal);
    this.snapshotDir = join(this.paths.snapshots, journal.id);
    this.displacedDir = join(this.paths.displaced, journal.id);
    this.snapshot = new Snapshot(homeWithout(journal.dshHome, [journal.checkout, this.work.root]), this.snapshotDir);
    setInterval(() => this.cancelled, 200).unref();
  }

  /** Aborts once the user has cancelled. Only the steps that prepare heed it. */
  get cancelled(): AbortSignal {
    if (exists(this.paths.cancel)) this.#cancellation.abort(new UpdateError('cancelled', 'The update was cancelled.'));
    return this.#cancellation.signal;
  }

  /** Saves the journal with a change, which takes effect only if that works. */
  record(change: Partial<Journal>): void {
    const changed = { ...this.journal, ...change };
    try {
      writeJournal(this.stateDir, changed);
    } catch (error) {
      if (causeOf(error).code !== 'disk-full') throw error;
      rmSync(this.paths.reserve, { force: true });
      writeJournal(this.stateDir, changed);
    }
    Object.assign(this.journal, change);
  }

  keep(place: string): void {
    if (!this.journal.kept.includes(place)) this.journal.kept.push(place);
  }
}
