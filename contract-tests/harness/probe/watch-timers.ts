import timers from 'node:timers';
import timerPromises from 'node:timers/promises';
import { calledThrough, type Caller } from './caller.ts';
import { expectTask, expectWork, noteLoop, SHORT_WORK_MS, type Loop } from './drain.ts';
import { record } from './ledger.ts';
import { spy, watchIterable, watchPromise, type Call } from './spy.ts';

/** Node has no public way to ask whether a timer is still set, or when it was last set. */
type Timer = NodeJS.Timeout & { _destroyed: boolean; _idleStart: number };
type Sleep = Call<unknown, Promise<unknown>>;

const NODE_TIMERS = /^node:timers/;
/** `ctx.timeout` is released by Cordis, but what it delays is still the plugin's work. */
const CORDIS_TIMERS = /^node:timers|[\\/]cordis(-plugin-timer)?[\\/]/;

function noteTimeout(caller: Caller | undefined, delay: unknown, isAlive: () => boolean, expires: () => boolean): void {
  const milliseconds = Number(delay) || 0;
  if (milliseconds <= SHORT_WORK_MS && calledThrough(caller, CORDIS_TIMERS)) {
    expectWork(caller.site, isAlive, milliseconds);
    noteLoop(caller.site, { isAlive, round: () => 0 });
  }
  if (calledThrough(caller, NODE_TIMERS)) {
    record({ kind: 'timer', label: `setTimeout of ${milliseconds} ms`, caller, isAlive, expires });
  }
}

function noteInterval(caller: Caller | undefined, delay: unknown, loop: Loop): void {
  const milliseconds = Number(delay) || 0;
  if (milliseconds <= SHORT_WORK_MS && calledThrough(caller, CORDIS_TIMERS)) {
    expectTask(caller.site, loop.isAlive);
    noteLoop(caller.site, loop);
  }
  if (calledThrough(caller, NODE_TIMERS)) {
    record({ kind: 'interval', label: `setInterval of ${milliseconds} ms`, caller, isAlive: loop.isAlive });
  }
}

function noteSleep({ args, result, caller }: Sleep, options: unknown): Promise<unknown> {
  if (!caller) return result;
  const { promise, isPending } = watchPromise(result);
  noteTimeout(caller, args[0], isPending, () => (options as { ref?: boolean } | undefined)?.ref === false);
  return promise;
}

export function watchTimers(): void {
  for (const owner of [globalThis, timers]) {
    spy<unknown, Timer>(owner, 'setTimeout', ({ args, result, caller }) => {
      const isAlive = (): boolean => !result._destroyed;
      noteTimeout(caller, args[1], isAlive, () => !result.hasRef());
    });
    spy<unknown, Timer>(owner, 'setInterval', ({ args, result, caller }) => {
      noteInterval(caller, args[1], { isAlive: () => !result._destroyed, round: () => result._idleStart });
    });
  }
  spy(timerPromises, 'setTimeout', (call: Sleep) => noteSleep(call, call.args[2]));
  spy(timerPromises.scheduler, 'wait', (call: Sleep) => noteSleep(call, call.args[1]));
  spy<unknown, AsyncIterable<unknown>>(timerPromises, 'setInterval', ({ args, result, caller }) => {
    if (!caller) return result;
    const { iterable, ...loop } = watchIterable(result);
    noteInterval(caller, args[0], loop);
    return iterable;
  });
}
