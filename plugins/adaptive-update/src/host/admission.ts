import { setImmediate } from 'node:timers/promises';
import { type Activity, isIdle } from '../state/control.ts';
import type { Agent, Dsh } from './dsh.ts';
import { RequestGate } from './request-gate.ts';

/** An agent's `status` calls maintenance idle, but `whenIdle` does not. */
function isWorking(agent: Agent): Promise<boolean> {
  return Promise.race([agent.whenIdle().then(() => false), setImmediate(true)]);
}

/** DSH discards these when it shuts down. */
function queuedPrompts({ inbox }: Agent): number {
  return inbox.nextTurn.length + inbox.nextStep.filter(({ source }) => source.kind === 'user').length;
}

/** Knows whether DSH is in the middle of anything, and keeps it from starting anything new. */
export class Admission {
  readonly #dsh: Dsh;
  readonly #openPath: string;
  #gate: RequestGate | undefined;
  /** While closed: the agents that are held, each with what lets it go. */
  #holds: Map<Agent, () => void> | undefined;
  #stopping = false;

  constructor(dsh: Dsh, openPath: string) {
    this.#dsh = dsh;
    this.#openPath = openPath;
    dsh.on('agent/created', ({ agent }) => this.#hold(agent));
  }

  /** Called from the start of an update, so that every request in flight at the stop has been counted. */
  watchRequests(): void {
    const server = this.#dsh.get('webServer')?.server;
    if (server) this.#gate ??= new RequestGate(server, this.#openPath);
  }

  unwatchRequests(): void {
    if (this.#stopping) return;
    this.#gate?.remove();
    this.#gate = undefined;
  }

  close(): void {
    this.#gate?.close();
    this.#holds ??= new Map();
    for (const agent of this.#agents()) this.#hold(agent);
  }

  open(): void {
    if (this.#stopping) return;
    for (const release of this.#holds?.values() ?? []) release();
    this.#holds = undefined;
    this.#gate?.open();
  }

  async activity(): Promise<Activity> {
    const working = await Promise.all(this.#unheldAgents().map(isWorking));
    return this.#activity(working.filter(Boolean).length);
  }

  /** The last look and the signal happen in one tick, so no turn can start between them. */
  async stopIfIdle(): Promise<boolean> {
    const isDrained = (): boolean => {
      this.close();
      return isIdle(this.#activity(this.#unheldAgents().length));
    };
    if (this.#stopping) return true;
    if (!isDrained()) return false;
    const sessions = this.#dsh.get('sessions');
    await Promise.all(sessions?.list().map((session) => sessions.flush(session)) ?? []);
    if (!isDrained()) return false;
    this.stop();
    return true;
  }

  /** Runs DSH's own shutdown, once: a second signal makes it exit without flushing. A real one would on Windows. */
  stop(): void {
    if (this.#stopping) return;
    this.#stopping = true;
    process.emit('SIGTERM', 'SIGTERM');
  }

  #agents(): Agent[] {
    return this.#dsh.get('agents')?.list() ?? [];
  }

  #unheldAgents(): Agent[] {
    return this.#agents().filter((agent) => !this.#holds?.has(agent));
  }

  #activity(workingAgents: number): Activity {
    const agents = this.#agents();
    // Each agent is shown its own jobs and those that nobody owns.
    const jobs = [undefined, ...agents].flatMap((owner) => this.#dsh.get('jobs')?.list(owner) ?? []);
    const liveJobs = jobs.filter(({ status }) => status === 'running' || status === 'stopping');
    return {
      agents: workingAgents,
      queuedPrompts: agents.reduce((sum, agent) => sum + queuedPrompts(agent), 0),
      jobs: new Set(liveJobs.map(({ id }) => id)).size,
      requests: this.#gate?.inFlight ?? 0,
    };
  }

  /** Prompts from inside DSH, such as a schedule's, queue up behind the hold. */
  #hold(agent: Agent): void {
    const holds = this.#holds;
    if (!holds || holds.has(agent)) return;
    const released = Promise.withResolvers<void>();
    try {
      const holding = agent.runMaintenance((signal) => {
        signal.addEventListener('abort', () => released.resolve());
        return released.promise;
      });
      holds.set(agent, released.resolve);
      void holding.catch(() => undefined).finally(() => holds.delete(agent));
    } catch {
      // It is working, and counts as such.
    }
  }
}
