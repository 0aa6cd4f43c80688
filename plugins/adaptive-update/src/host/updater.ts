import { randomUUID } from 'node:crypto';
import { readFileSync, rmSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import type { Check } from '../api.ts';
import { cleanPosition, type Position } from '../git/checkout.ts';
import { findOfficialRemote, isIntegrated, officialCommit } from '../git/official.ts';
import { UpdateError } from '../state/cause.ts';
import { writeDurably } from '../state/durable.ts';
import { isUnfinished, type Journal, readJournal, writeJournal } from '../state/journal.ts';
import { tryLock } from '../state/lock.ts';
import { programPath, PROGRAMS, statePaths } from '../state/paths.ts';
import type { Settings } from '../state/settings.ts';
import { STEPS } from '../state/steps.ts';
import { writeStored } from '../state/stored.ts';
import type { Dsh } from './dsh.ts';
import type { JournalFollower } from './follow-journal.ts';
import { currentLaunch, type Installation, isInside } from './installation.ts';

interface Source extends Position {
  checkout: string;
  remoteName: string;
}

/** Sorts by time, and is safe in a path and in a branch name. */
function newUpdateId(): string {
  return `${new Date().toISOString().slice(0, 19).replaceAll(/[-:]/g, '')}-${randomUUID().slice(0, 4)}`;
}

/** Starts and cancels updates. The worker does the rest. */
export class Updater {
  readonly #dsh: Dsh;
  readonly #installation: Installation;
  readonly #settings: Settings;
  readonly #follower: JournalFollower;

  constructor(dsh: Dsh, installation: Installation, settings: Settings, follower: JournalFollower) {
    this.#dsh = dsh;
    this.#installation = installation;
    this.#settings = settings;
    this.#follower = follower;
  }

  /** What an update would start from. Throws the reason why none can. */
  async source(): Promise<Source> {
    const { checkout, script, dshHome, stateDir } = this.#installation;
    if (checkout === undefined) {
      const message = `DSH runs from ${script}, which is no source checkout. Update it the way it was installed.`;
      throw new UpdateError('no-source-checkout', message);
    }
    if (isInside(dshHome, stateDir)) {
      throw new UpdateError(
        'state-unusable',
        `${stateDir} is inside DSH Home. Set "stateRoot" to a folder outside it.`,
      );
    }
    this.#assertNoneRunning();
    const position = await cleanPosition(checkout);
    return { checkout, ...position, remoteName: await findOfficialRemote(checkout, this.#settings.remote) };
  }

  async start(): Promise<void> {
    const source = await this.source();
    const { stateDir } = this.#installation;
    // Two DSH processes can share an installation. Nothing below yields, so one process cannot race itself.
    const lock = tryLock(stateDir, 'start');
    if (!lock) throw new UpdateError('already-running', 'Another DSH is starting an update.');
    try {
      this.#assertNoneRunning();
      this.#prepareStateDir();
      const journal = this.#newJournal(source);
      writeJournal(stateDir, journal);
      this.#follower.supervise(journal.supervisor);
    } finally {
      lock.release();
      this.#follower.refresh();
    }
  }

  /** Starts an update if there is an official commit that has been neither merged nor tried. */
  async check(signal: AbortSignal): Promise<Check['result']> {
    const { checkout, remoteName } = await this.source();
    const official = await officialCommit({ checkout, remoteName, branch: this.#settings.branch }, signal);
    if (await isIntegrated(checkout, official)) return 'up-to-date';
    if (readJournal(this.#installation.stateDir)?.failedCommit === official) return 'failed-before';
    signal.throwIfAborted();
    await this.start();
    return 'started';
  }

  cancel(): void {
    const { stateDir } = this.#installation;
    const journal = readJournal(stateDir);
    if (!isUnfinished(journal) || STEPS[journal.step].phase !== 'prepare') {
      throw new UpdateError('too-late', 'No update is running, or it has reached the cutover.');
    }
    writeStored(statePaths(stateDir).cancel, { id: journal.id });
  }

  #assertNoneRunning(): void {
    if (isUnfinished(readJournal(this.#installation.stateDir))) {
      throw new UpdateError('already-running', 'An update is already running.');
    }
  }

  #prepareStateDir(): void {
    const { stateDir } = this.#installation;
    const { cancel, agentDiff, updateLog, hosts } = statePaths(stateDir);
    for (const leftover of [cancel, agentDiff, updateLog, hosts]) rmSync(leftover, { recursive: true, force: true });
    for (const program of PROGRAMS) {
      writeDurably(programPath(stateDir, program), readFileSync(join(import.meta.dirname, `${program}.js`)));
    }
  }

  #newJournal({ checkout, remoteName, branchRef, commit }: Source): Journal {
    const { script, dshHome, stateDir } = this.#installation;
    return {
      id: newUpdateId(),
      step: 'pin',
      deaths: 0,
      startedAt: Date.now(),
      stepStartedAt: Date.now(),
      settings: this.#settings,
      checkout,
      entry: relative(checkout, script).replaceAll(sep, '/'),
      launch: currentLaunch(this.#dsh),
      dshHome,
      remoteName,
      branchRef,
      commits: { local: commit },
      supervisor: randomUUID(),
      process: { pid: process.pid },
      conflicts: [],
      scope: [],
      baseline: { sessions: [], inactivePlugins: [] },
      warnings: [],
      kept: [],
      failedCommit: readJournal(stateDir)?.failedCommit,
    };
  }
}
