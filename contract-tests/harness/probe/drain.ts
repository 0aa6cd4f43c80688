/** The longest timer that still counts as short-lived work, and the longest wait for any one piece of work. */
export const SHORT_WORK_MS = 3000;

const DRAIN_LIMIT_MS = 6000;
const TICK_MS = 2;
/** Work that is started this often from one place during one drain may be a polling loop, which never ends. */
const POLLING_ROUNDS = 3;
const MAX_LOOPS_PER_SITE = 32;
const NODE_REQUEST = /^(FSReq|FileHandleCloseReq|CloseReq|GetAddrInfoReq|Immediate)/;

// Taken before the probe starts to watch timers.
const startTimer = setTimeout;

interface Work {
  site: string;
  giveUpAt: number;
  isPending: () => boolean;
}

/** A short interval, or a short timer, which may be one round of a loop. */
export interface Loop {
  isAlive: () => boolean;
  /** Changes each time that it fires. */
  round: () => unknown;
}

let works: Work[] = [];
const pollingSites = new Set<string>();
const loopsBySite = new Map<string, Loop[]>();
/** `loaded` lasts until the end of the first drain after a load. */
let phase: 'loading' | 'loaded' | 'running' = 'loading';
let startsBySite: Map<string, { count: number; firstAt: number }> | undefined;

/** A loop that a load starts is a service. One that a turn starts may be a chain of steps, and is given time to end. */
function countStart(site: string): void {
  if (!startsBySite) return;
  const starts = startsBySite.get(site) ?? { count: 0, firstAt: performance.now() };
  startsBySite.set(site, starts);
  const hasHadItsTime = phase !== 'running' || performance.now() - starts.firstAt >= SHORT_WORK_MS;
  if (++starts.count >= POLLING_ROUNDS && hasHadItsTime) pollingSites.add(site);
}

function waitFor(site: string, isPending: () => boolean, dueInMs = 0): void {
  works.push({ site, isPending, giveUpAt: performance.now() + dueInMs + SHORT_WORK_MS });
}

/** Notes plugin work whose end may be followed by a write: a short timer, a request, a child process. */
export function expectWork(site: string, isPending: () => boolean, dueInMs = 0): void {
  countStart(site);
  if (!pollingSites.has(site)) waitFor(site, isPending, dueInMs);
}

/** Marks the time in which plugins load: the boot, and each enable. */
export function setLoading(isLoading: boolean): void {
  if (isLoading) phase = 'loading';
  else if (phase === 'loading') phase = 'loaded';
}

/** Like `expectWork`, for work with no stated length. Started by a load, it is a service, and is not awaited. */
export function expectTask(site: string, isPending: () => boolean): void {
  if (phase === 'running') expectWork(site, isPending);
}

export function noteLoop(site: string, loop: Loop): void {
  // One helper may run several loops, with different periods.
  const others = loopsBySite.get(site)?.filter(({ isAlive }) => isAlive()) ?? [];
  loopsBySite.set(site, [...others.slice(1 - MAX_LOOPS_PER_SITE), loop]);
}

/**
 * Lets the next drain wait until each loop has fired once more: to flush its queue, or to see that it must stop.
 * False if there is none.
 */
export function expectNextRounds(): boolean {
  const all = [...loopsBySite].flatMap(([site, loops]) => loops.map((loop) => ({ site, ...loop })));
  const running = all.filter(({ isAlive }) => isAlive());
  for (const { site, isAlive, round } of running) {
    const current = round();
    // A busy host fires it late.
    waitFor(site, () => isAlive() && round() === current, SHORT_WORK_MS);
  }
  return running.length > 0;
}

function isBusy(): boolean {
  const now = performance.now();
  const pending = works.filter((work) => work.isPending());
  for (const { site, giveUpAt } of pending) if (now >= giveUpAt) pollingSites.add(site);
  works = pending.filter(({ giveUpAt }) => now < giveUpAt);
  // File and DNS requests name no owner, but an idle host makes none.
  return works.length > 0 || process.getActiveResourcesInfo().some((name) => NODE_REQUEST.test(name));
}

/** Waits until plugins' short-lived work, and whatever that started, has ended. */
export async function drain(isOtherwiseBusy: () => boolean): Promise<void> {
  const limit = performance.now() + DRAIN_LIMIT_MS;
  startsBySite = new Map();
  do {
    await new Promise((resolve) => startTimer(resolve, TICK_MS));
  } while ((isBusy() || isOtherwiseBusy()) && performance.now() < limit);
  // Whatever kept starting again until the limit would do so in the next drain too.
  for (const { site } of works.splice(0)) pollingSites.add(site);
  startsBySite = undefined;
  if (phase === 'loaded') phase = 'running';
}
