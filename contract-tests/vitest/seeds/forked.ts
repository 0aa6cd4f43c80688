import type { TestSession } from '../../harness/test-session.ts';
import { playRound, type SeedContext } from './seed.ts';

interface Fork {
  sessionId: string;
}

interface ForkContext {
  get(name: 'sessionController'): { fork(request: Fork): Promise<Fork> } | undefined;
}

/** A fork with two inherited rounds and one of its own. */
export async function forked({ host }: SeedContext): Promise<TestSession> {
  const parent = await host.createSession();
  await playRound(parent, 'Question 1', 'Answer 1');
  await playRound(parent, 'Question 2', 'Answer 2');
  const request = { sessionId: parent.id };
  // Hosts from 0.1.2 have the service, and earlier ones the call.
  const { sessionId } =
    (await host.evaluate((ctx: ForkContext, from: Fork) => ctx.get('sessionController')?.fork(from), request)) ??
    (await host.rpc<Fork>('session.fork', request));
  const fork = host.session(sessionId);
  await fork.open();
  await playRound(fork, 'Question 3', 'Answer 3');
  return fork;
}
