import { setTimeout as delay } from 'node:timers/promises';
import { connectDriver } from './driver/connect-driver.ts';
import { describeLeftOut } from './driver/gate-refusal.ts';
import type { HostDriver } from './driver/host-driver.ts';
import { HostFailure, HostRefusal } from './host-failure.ts';
import type { HostProcess } from './host-process.ts';
import { SessionFeed } from './session-feed.ts';

const URL_LINE = /^dsh web: (http\S+)\s/m;
/** A failing host closes its server up to two seconds before it exits. */
const EXIT_WAIT_MS = 3000;

/** One booted web process and the connection to it. */
export interface RunningHost {
  process: HostProcess;
  printedUrl: URL;
  driver: HostDriver;
  feedOf(sessionId: string): SessionFeed;
}

/** Bounds a call over the network. A broken connection is reported as the exit that caused it, if one follows. */
export function overNetwork<Value>(process: HostProcess, doing: string, call: Promise<Value>): Promise<Value> {
  const explained = call.catch(async (thrown: unknown) => {
    if (thrown instanceof HostRefusal) throw thrown;
    await delay(EXIT_WAIT_MS, undefined, { ref: false });
    throw new HostRefusal(`The connection broke while the host was ${doing}.`, { cause: thrown });
  });
  return process.during(doing, explained);
}

export async function bootWebHost(process: HostProcess): Promise<RunningHost> {
  await process.start();
  const [line] = await process.during('starting', Promise.all([process.printed(URL_LINE), process.booted]));
  const leftOut = describeLeftOut(process.child.output);
  if (leftOut) throw new HostFailure('left out', leftOut, process.child.output);
  const printedUrl = new URL(line[1] ?? '');
  const feeds = new Map<string, SessionFeed>();
  const feedOf = (sessionId: string): SessionFeed => {
    const feed = feeds.get(sessionId) ?? new SessionFeed();
    feeds.set(sessionId, feed);
    return feed;
  };
  const evaluate = (source: string, argument: unknown): Promise<unknown> => process.call('evaluate', source, argument);
  const connecting = connectDriver(printedUrl, evaluate, {
    onEvent: (sessionId, entry) => feedOf(sessionId).addEntry(entry),
    onApproval: (sessionId, approval) => feedOf(sessionId).addApproval(approval),
  });
  const driver = await overNetwork(process, 'accepting a client', connecting).catch((thrown: unknown) => {
    if (!(thrown instanceof HostRefusal)) throw thrown;
    throw new HostFailure(
      'refused',
      `The host starts, but refuses its own client: ${thrown.message}`,
      process.child.output,
    );
  });
  return { process, printedUrl, driver, feedOf };
}
