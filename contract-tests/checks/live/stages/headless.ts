import { HostFailure } from '../../../harness/host-failure.ts';
import type { HostProcess } from '../../../harness/host-process.ts';
import { UNSCRIPTED_TEXT } from '../../../model/scripted-reply.ts';

export interface HeadlessOutcome {
  /** Why the task gave no answer, if it did not. */
  failure: HostFailure | undefined;
}

/** Runs one headless task, as far as its answer. What then keeps the process alive is a leak, found elsewhere. */
export async function runHeadless(process: HostProcess): Promise<HeadlessOutcome> {
  try {
    await process.start();
    await process.during('running a task', process.printed(new RegExp(UNSCRIPTED_TEXT)));
    return { failure: undefined };
  } catch (thrown) {
    if (!(thrown instanceof HostFailure)) throw thrown;
    // A plugin may rewrite the answer.
    return { failure: process.child.process.exitCode === 0 ? undefined : thrown };
  } finally {
    await process.kill();
  }
}
