import type { TestHost } from './test-host.ts';
import type { TestSession } from './test-session.ts';

interface MeteredContext {
  sessions: { get(id: string): object };
  tokenMeter: { measure(session: object): { totalTokens: number } };
}

/** Replays the host's token meter over a session, as compaction does. Rejects with the meter's own error. */
export async function measureSession(host: TestHost, session: TestSession): Promise<number> {
  await session.open();
  return host.evaluate(
    (ctx: MeteredContext, id: string) => ctx.tokenMeter.measure(ctx.sessions.get(id)).totalTokens,
    session.id,
  );
}
