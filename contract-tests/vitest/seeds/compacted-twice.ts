import type { TestSession } from '../../harness/test-session.ts';
import { playRound, type SeedContext } from './seed.ts';

/** The host keeps a summary only if it is shorter than what it replaces. */
const LONG_REPLY = 'This answer goes on for long enough to be worth a summary. '.repeat(40).trim();

interface CommandContext {
  agents: { get(id: string): object };
  commands: {
    execute(agent: object, line: string, images: [], signal: AbortSignal): Promise<{ result: { text?: string } }>;
  };
}

async function runCompact({ agents, commands }: CommandContext, id: string): Promise<string | undefined> {
  return (await commands.execute(agents.get(id), '/compact', [], new AbortController().signal)).result.text;
}

/** Two rounds and a compaction, twice over, and then a fifth round. */
export async function compactedTwice({ host }: SeedContext): Promise<TestSession> {
  const session = await host.createSession();
  for (const pass of [1, 2]) {
    await playRound(session, `Question ${2 * pass - 1}`, LONG_REPLY);
    await playRound(session, `Question ${2 * pass}`, LONG_REPLY);
    session.script({ text: `Summary ${pass}` });
    const said = await host.evaluate(runCompact, session.id);
    if (session.requests.at(-1)?.purpose !== 'compaction')
      throw new Error(`The host did not compact the seed: ${said}`);
  }
  await playRound(session, 'Question 5', 'Answer 5');
  return session;
}
