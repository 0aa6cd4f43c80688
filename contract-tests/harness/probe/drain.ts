/** The longest timer that still counts as short-lived work, and the longest wait for any one piece of work. */
export const SHORT_WORK_MS = 3000;

const DRAIN_LIMIT_MS = 6000;
const TICK_MS = 2;
/** Work that is started this often from one place during one drain is a polling loop, which never ends. */
const POLLING_ROUNDS = 5;
const NODE_REQUEST = /^(FSReq|FileHandleCloseReq|CloseReq|GetAddrInfoReq|Immediate)/;

// Taken before the probe starts to watch timers.
const startTimer = setTimeout;

interface Work {
  site: string;
  giveUpAt: number;
  isPending: () => boolean;
}

let works: Work[] = [];
const pollingSites = new Set<string>();
let loading = true;
let startsBySite: Map<string, number> | undefined;

/** Notes plugin work whose end may be followed by a write: a short timer, a request, a child process. */
export function expectWork(site: string, isPending: () => boolean, dueInMs = 0): void {
  const starts = (startsBySite?.get(site) ?? 0) + 1;
  startsBySite?.set(site, starts);
  if (starts >= POLLING_ROUNDS) pollingSites.add(site);
  if (pollingSites.has(site)) return;
  works.push({ site, isPending, giveUpAt: performance.now() + dueInMs + SHORT_WORK_MS });
}

/** Marks the time in which plugins load: the boot, and each enable. */
export function setLoading(isLoading: boolean): void {
  loading = isLoading;
}

/** Like `expectWork`, for work with no stated length. Started during a load, it is a service, and is not awaited. */
export function expectTask(site: string, isPending: () => boolean): void {
  if (!loading) expectWork(site, isPending);
}

function isBusy(): boolean {
  works = works.filter((work) => work.isPending() && performance.now() < work.giveUpAt);
  // File and DNS requests name no owner, but an idle host makes none.
  return works.length > 0 || process.getActiveResourcesInfo().some((name) => NODE_REQUEST.test(name));
}

/** Waits until plugins' short-lived work, and whatever that started, has ended. */
export async function drain(): Promise<void> {
  const limit = performance.now() + DRAIN_LIMIT_MS;
  startsBySite = new Map();
  do {
    await new Promise((resolve) => startTimer(resolve, TICK_MS));
  } while (isBusy() && performance.now() < limit);
  // Whatever kept starting again until the limit would do so in the next drain too.
  for (const { site } of works.splice(0)) pollingSites.add(site);
  startsBySite = undefined;
}
