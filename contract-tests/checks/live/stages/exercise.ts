import { setTimeout as delay } from 'node:timers/promises';
import { HostRefusal } from '../../../harness/host-failure.ts';
import { promptWithToolCall, scriptAgent } from '../../../harness/standard-turn.ts';
import type { TestHost } from '../../../harness/test-host.ts';
import type { TestSession } from '../../../harness/test-session.ts';
import type { Turn } from '../../../harness/turn.ts';
import type { OfferedTool } from '../../../model/model-request.ts';
import { sampleArguments } from '../sample-arguments.ts';

/** A tool may be waiting for a person or a service that is not here, which is no fault. */
export const TOOL_PATIENCE_MS = 10_000;

/** Drives the plugin in ways that only its author knows, before the unload and reload contracts. */
export type Scenario = (host: TestHost) => Promise<void>;

export interface Exercise {
  /** The turns that ran: one with the host's `read` tool, one with the plugin's tools if it has any, a later one. */
  turns: { kind: 'host tool' | 'plugin tools' | 'later'; turn: Turn }[];
  /** The plugin's tools were still running after `TOOL_PATIENCE_MS`, so the turn was cancelled. */
  cancelledTools: boolean;
  /** The host's error, if it would not create the session or take a prompt. */
  refusal: string | undefined;
}

/** Nobody is here to answer a tool's question, so it fails as it does when the user closes it. */
function setQuestionsDismissed(host: TestHost, dismissed: boolean): Promise<void> {
  return host.evaluate((ctx: { get(name: string): object | undefined }, isOn: boolean) => {
    const questions = ctx.get('userQuestions') ?? {};
    const value = (): Promise<never> => Promise.reject(new Error('The user closed the question.'));
    if (isOn) Reflect.defineProperty(questions, 'ask', { value, configurable: true, writable: true });
    else Reflect.deleteProperty(questions, 'ask');
  }, dismissed);
}

async function callTools(session: TestSession, tools: OfferedTool[], exercise: Exercise): Promise<Turn> {
  scriptAgent(session, {
    toolCalls: tools.map(({ name, parameters }) => ({ name, arguments: sampleArguments(parameters) })),
  });
  const turn = session.prompt('Try each of the tools.');
  const ended = await Promise.race([turn, delay(TOOL_PATIENCE_MS, undefined, { ref: false })]);
  if (ended) return ended;
  exercise.cancelledTools = true;
  await session.cancel();
  return turn;
}

async function runStandardTurns(host: TestHost, hostTools: string[], exercise: Exercise): Promise<void> {
  const session = await host.createSession();
  session.answerEveryApproval('rejected');
  const keep = async (kind: Exercise['turns'][number]['kind'], turn: Promise<Turn>): Promise<void> => {
    exercise.turns.push({ kind, turn: await turn });
    // A turn that failed leaves its replies behind. What the plugin writes after a turn must be in the next one.
    host.model.clearScripts();
    await host.settle({ turns: true, loops: kind === 'later' });
  };
  await keep('host tool', promptWithToolCall(host, session));
  // A plugin's own question to the model offers no tools.
  const offered = session.requests.findLast(({ tools }) => tools.length > 0)?.tools ?? [];
  const added = offered.filter(({ name }) => !hostTools.includes(name));
  if (added.length > 0) {
    await setQuestionsDismissed(host, true);
    await keep('plugin tools', callTools(session, added, exercise));
    await setQuestionsDismissed(host, false);
  }
  await keep('later', session.prompt('Thank you.'));
}

export async function exercisePlugin(host: TestHost, hostTools: string[], scenario?: Scenario): Promise<Exercise> {
  const exercise: Exercise = { turns: [], cancelledTools: false, refusal: undefined };
  try {
    await runStandardTurns(host, hostTools, exercise);
  } catch (thrown) {
    if (!(thrown instanceof HostRefusal)) throw thrown;
    exercise.refusal = thrown.message;
  }
  if (scenario) {
    await scenario(host);
    await host.settle({ loops: true });
  }
  return exercise;
}
