import type { ChildProcess } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { causeOf, listSome } from '../state/cause.ts';
import { type Control, isIdle } from '../state/control.ts';
import { exists } from '../state/durable.ts';
import { isUnfinished, type Journal, readJournal } from '../state/journal.ts';
import { tryLock } from '../state/lock.ts';
import { statePaths } from '../state/paths.ts';
import { holdsUsersBack } from '../state/steps.ts';
import { log } from '../worker/log.ts';
import { startSupervisor } from '../worker/start-supervisor.ts';
import type { Admission } from './admission.ts';
import { serveControl } from './control-server.ts';
import type { Dsh } from './dsh.ts';
import { type Installation, launchEnvironment } from './installation.ts';
import { modelAccess } from './model-access.ts';
import { assertClientServed, assertSessionsLoad, inactivePlugins, sampleSessions } from './readiness.ts';

const POLL_MS = { idle: 2000, updating: 200 };
const SUPERVISOR_CHECK_MS = 5000;

/** Keeps this DSH in step with the journal: reachable by the worker, closed during a cutover, never unsupervised. */
export class JournalFollower {
  readonly #dsh: Dsh;
  readonly #installation: Installation;
  readonly #admission: Admission;
  #following: { id: string; closeControl: () => void } | undefined;
  #supervisor: ChildProcess | undefined;
  #nextSupervisorCheck = 0;

  constructor(dsh: Dsh, installation: Installation, admission: Admission) {
    this.#dsh = dsh;
    this.#installation = installation;
    this.#admission = admission;
  }

  async follow(signal: AbortSignal): Promise<void> {
    for (;;) {
      await sleep(this.#following ? POLL_MS.updating : POLL_MS.idle, undefined, { signal, ref: false });
      this.refresh();
    }
  }

  refresh(): void {
    const { stateDir, checkout } = this.#installation;
    if (checkout === undefined) return;
    let journal: Journal | undefined;
    try {
      journal = readJournal(stateDir);
    } catch {
      // The page shows why it cannot be read, and no update starts.
    }
    if (journal?.id !== this.#following?.id || !isUnfinished(journal)) this.close();
    if (!isUnfinished(journal)) return;

    this.#admission.watchRequests();
    if (holdsUsersBack(journal.step)) this.#admission.close();
    else this.#admission.open();
    this.#following ??= { id: journal.id, closeControl: serveControl(stateDir, this.#control(journal)) };
    try {
      this.#replaceDeadSupervisor();
    } catch (error) {
      log(stateDir, `Cannot start a supervisor: ${causeOf(error).message}`);
    }
  }

  close(): void {
    this.#following?.closeControl();
    this.#following = undefined;
    this.#admission.open();
    this.#admission.unwatchRequests();
  }

  supervise(supervisor: string): void {
    const { stateDir } = this.#installation;
    this.#supervisor = startSupervisor({
      stateDir,
      supervisor,
      env: launchEnvironment(this.#dsh),
      hostPid: process.pid,
    });
  }

  #replaceDeadSupervisor(): void {
    const isOwnAlive = this.#supervisor?.exitCode === null && this.#supervisor.signalCode === null;
    if (isOwnAlive || performance.now() < this.#nextSupervisorCheck) return;
    this.#nextSupervisorCheck = performance.now() + SUPERVISOR_CHECK_MS;
    // A worker can finish without its supervisor, so both must be gone.
    for (const name of ['supervisor', 'worker'] as const) {
      const lock = tryLock(this.#installation.stateDir, name);
      if (!lock) return;
      lock.release();
    }
    this.supervise(randomUUID());
  }

  #control({ settings }: Journal): Control {
    const dsh = this.#dsh;
    const admission = this.#admission;
    const { stateDir, checkout } = this.#installation;
    return {
      ping: () => true,
      refresh: () => this.refresh(),
      modelAccess: () => modelAccess(dsh, settings.provider),
      isIdle: async () => isIdle(await admission.activity()),
      baseline: async () => ({ sessions: await sampleSessions(dsh), inactivePlugins: await inactivePlugins(dsh) }),
      // This process accepts a cancellation, so it alone knows that none is on its way.
      stopIfIdle: async () => !exists(statePaths(stateDir).cancel) && admission.stopIfIdle(),
      stop: () => admission.stop(),
      async booted(inactiveBefore) {
        const broken = (await inactivePlugins(dsh)).filter((name) => !inactiveBefore.includes(name));
        if (broken.length > 0) throw new Error(`These plugins did not start: ${listSome(broken)}.`);
        return { checkout };
      },
      async checkServing(sessionIds) {
        await Promise.all([assertSessionsLoad(dsh, sessionIds), assertClientServed(dsh)]);
      },
    };
  }
}
