import type { TestHost } from '../harness/test-host.ts';
import type { TestSession } from '../harness/test-session.ts';
import type { Turn } from '../harness/turn.ts';
import type { ModelRequest } from '../model/model-request.ts';
import type { Reply } from '../model/scripted-reply.ts';

/** What a scenario leaves for the recorder. */
export interface Observed {
  /** Its log and its cards are stored. */
  session?: TestSession;
  requests?: ModelRequest[];
  facts?: Record<string, unknown>;
}

/** One fixed thing to do on a host. It throws unless the host did that thing, so a failure is never stored. */
export interface Scenario {
  name: string;
  /** Left out on a host that does not offer this tool. */
  needsTool?: string;
  /** Loader patches. A scenario with any gets a host of its own. */
  patch?: object[];
  run(host: TestHost): Promise<Observed>;
}

/** The default usage counts characters, and so depends on the length of the scratch path. */
export function steady(reply: Reply): Reply {
  return { ...reply, usage: { inputTokens: 100, outputTokens: 10 } };
}

export function callOf(name: string, input: object): Reply {
  return steady({ toolCalls: [{ name, arguments: input }] });
}

export function assertOutcome({ outcome, error, toolResults }: Turn, expected = 'completed'): void {
  if (outcome !== expected) throw new Error(`The turn ended as "${outcome}". ${error?.message ?? ''}`.trim());
  const failed = toolResults.find((result) => result.isError);
  if (failed) throw new Error(`The ${failed.name} tool failed: ${failed.text}`);
}

/** One completed turn, in which the model gives these replies and then a closing one. */
export async function takeTurn(session: TestSession, prompt: string, ...replies: Reply[]): Promise<Turn> {
  session.script(...replies, steady({ text: 'Done.' }));
  const turn = await session.prompt(prompt);
  assertOutcome(turn);
  return turn;
}
