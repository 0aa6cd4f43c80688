import type { TestHost } from '../../harness/test-host.ts';
import type { TestSession } from '../../harness/test-session.ts';

/** What making a session needs. */
export interface SeedContext {
  host: TestHost;
  /** Lets the host's models take images until the test ends. */
  allowImages(this: void): Promise<void>;
}

/** Runs a real turn, so that the events are those of this very host. */
export async function playRound(
  session: TestSession,
  prompt: Parameters<TestSession['prompt']>[0],
  text: string,
): Promise<void> {
  session.script({ text });
  const { outcome, error } = await session.prompt(prompt);
  if (outcome !== 'completed') throw new Error(`A turn of the seed ended as "${outcome}". ${error?.message ?? ''}`);
}
