import timers from 'node:timers';
import timerPromises from 'node:timers/promises';
import { calledThrough, type Caller } from './caller.ts';
import { expectWork, SHORT_WORK_MS } from './drain.ts';
import { record } from './ledger.ts';
import { spy, watchPromise } from './spy.ts';

/** Node has no public way to ask whether a timer is still set. */
type Timer = NodeJS.Timeout & { _destroyed: boolean };

const NODE_TIMERS = /^node:timers/;
/** `ctx.timeout` is released by Cordis, but what it delays is still the plugin's work. */
const CORDIS_TIMERS = /^node:timers|[\\/]cordis(-plugin-timer)?[\\/]/;

function noteTimeout(caller: Caller | undefined, delay: unknown, isAlive: () => boolean, expires: () => boolean): void {
  const milliseconds = Number(delay) || 0;
  if (milliseconds <= SHORT_WORK_MS && calledThrough(caller, CORDIS_TIMERS)) {
    expectWork(caller.site, isAlive, milliseconds);
  }
  if (calledThrough(caller, NODE_TIMERS)) {
    record({ kind: 'timer', label: `setTimeout of ${milliseconds} ms`, caller, isAlive, expires });
  }
}

function noteInterval(caller: Caller | undefined, delay: unknown, isAlive: () => boolean): void {
  if (!calledThrough(caller, NODE_TIMERS)) return;
  record({ kind: 'interval', label: `setInterval of ${Number(delay) || 0} ms`, caller, isAlive });
}

export function watchTimers(): void {
  for (const owner of [globalThis, timers]) {
    spy<unknown, Timer>(owner, 'setTimeout', ({ args, result, caller }) => {
      const isAlive = (): boolean => !result._destroyed;
      noteTimeout(caller, args[1], isAlive, () => !result.hasRef());
    });
    spy<unknown, Timer>(owner, 'setInterval', ({ args, result, caller }) => {
      noteInterval(caller, args[1], () => !result._destroyed);
    });
  }
  spy<unknown, Promise<unknown>>(timerPromises, 'setTimeout', ({ args, result, caller }) => {
    if (!caller) return result;
    const { promise, isPending } = watchPromise(result);
    noteTimeout(caller, args[0], isPending, () => (args[2] as { ref?: boolean } | undefined)?.ref === false);
    return promise;
  });
  spy<unknown, AsyncIterable<unknown>>(timerPromises, 'setInterval', ({ args, result, caller }) => {
    if (!caller) return result;
    let running = true;
    noteInterval(caller, args[0], () => running);
    return (async function* ticks(): AsyncIterable<unknown> {
      try {
        yield* result;
      } finally {
        running = false;
      }
    })();
  });
}
