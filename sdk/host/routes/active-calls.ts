import type { ServerResponse } from 'node:http';
import { OperationError } from '../../contracts/operations/operation-error.ts';
import { UNLOAD_GRACE_MS, untilAborted, withinLimit } from '../bounded-wait.ts';

const TIMEOUT_MS = 30_000;

interface ActiveCall {
  /** Asks the work to stop. */
  stop: AbortController;
  /** Answers the caller without waiting for the work. */
  abandon: AbortController;
  done: Promise<unknown>;
}

/** The calls that one route is working on: their deadlines, and their end at unload. */
export class ActiveCalls {
  readonly #calls = new Set<ActiveCall>();

  async run<T>(response: ServerResponse, work: (signal: AbortSignal) => Promise<T>, limitMs = TIMEOUT_MS): Promise<T> {
    const stop = new AbortController();
    const abandon = new AbortController();
    const giveUp = (reason: OperationError): void => {
      abandon.abort(reason);
      stop.abort(reason);
    };
    const onClose = (): void => giveUp(new OperationError('cancelled', 'The caller went away.'));
    const timer = setTimeout(() => {
      const message = `No answer within ${limitMs} ms. The operation may still have taken effect.`;
      giveUp(new OperationError('timeout', message, { status: 504 }));
    }, limitMs);
    response.once('close', onClose);

    const working = work(stop.signal);
    // Abandoned work stays listed until it ends, so that unload still waits for it.
    const call: ActiveCall = {
      stop,
      abandon,
      done: Promise.allSettled([working]).then(() => this.#calls.delete(call)),
    };
    this.#calls.add(call);
    try {
      return await untilAborted(working, abandon.signal);
    } catch (error) {
      // Node's own APIs wrap the reason in an AbortError.
      throw stop.signal.aborted && error instanceof Error && error.name === 'AbortError' ? stop.signal.reason : error;
    } finally {
      clearTimeout(timer);
      response.off('close', onClose);
    }
  }

  /** Aborts every call. One that ends within the grace period still gives its own answer; otherwise this rejects. */
  async drain(): Promise<void> {
    const calls = [...this.#calls];
    const reason = new OperationError('unavailable', 'The plugin is unloading.', { status: 503 });
    for (const call of calls) call.stop.abort(reason);
    try {
      await withinLimit(Promise.all(calls.map((call) => call.done)), UNLOAD_GRACE_MS);
    } finally {
      for (const call of calls) call.abandon.abort(reason);
    }
  }
}
