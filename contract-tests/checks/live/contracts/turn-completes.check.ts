import type { TestHost } from '../../../harness/test-host.ts';
import type { Turn } from '../../../harness/turn.ts';
import { listenerBehind, MISSING_VALUE } from '../code-mistakes.ts';
import { gistOf } from '../evidence.ts';
import { defineLiveContract, type LiveFinding } from '../live-contract.ts';
import type { Exercise } from '../stages/exercise.ts';

const SUBJECTS: Record<Exercise['turns'][number]['kind'], string> = {
  'host tool': 'A turn with a call to the host\'s "read" tool',
  'plugin tools': "A turn with calls to the plugin's tools",
  later: 'A later turn',
};

const UNANSWERED: LiveFinding = {
  severity: 'error',
  message: 'A turn ended with no reply, because its prompt never reached the model.',
  impact: 'The user sends a message, and nothing happens.',
  fix: 'In agent/pre-step, keep the messages of the decision that next() gives, and add yours to them.',
};

function failedTurn(message: string, evidence: string, trace: string): LiveFinding {
  // The agent loop finds the tool scheduler by a symbol, which a second copy of the package does not share.
  const fix = evidence.includes("reading 'prepare'")
    ? "Move @deepseek-ai packages from dependencies to peerDependencies: a second copy has replaced the host's own."
    : "Fix the error shown. Look at the plugin's agent, llm and tools listeners, and at what it writes to the session.";
  return {
    severity: 'error',
    message,
    impact: 'Prompts end in an error instead of a reply.',
    fix,
    evidence: gistOf(evidence),
    trace,
  };
}

/** A guard may deny a call on purpose, so only an error that is a mistake in code counts. */
function brokenHostTool(host: TestHost, turns: Exercise['turns']): LiveFinding[] {
  const results = turns.flatMap(({ kind, turn }) => (kind === 'host tool' ? turn.toolResults : []));
  return results
    .filter(({ isError, text }) => isError && MISSING_VALUE.test(text))
    .map(({ name, text }) => ({
      severity: 'error',
      message: `The host's own "${name}" tool fails with the plugin installed.`,
      impact: 'The turn goes on, but tool calls end in an error.',
      fix: "Look at the plugin's tools/* listeners and guards. A waterfall listener must return next() or a decision.",
      evidence: text,
      trace: listenerBehind(host, text),
    }));
}

/** A tool may stop its own turn, and a slow one is stopped by the kit. */
function isFailure({ kind, turn }: Exercise['turns'][number]): boolean {
  return turn.outcome !== 'completed' && !(kind === 'plugin tools' && turn.outcome === 'aborted');
}

function isUnanswered({ kind, turn }: Exercise['turns'][number]): boolean {
  return kind === 'host tool' && !turn.entries.some(({ event }) => event.type === 'assistant/message');
}

function providerOf({ entries }: Turn): string | undefined {
  const header = entries.find(({ event }) => event.type === 'request/header')?.event.data.header;
  return (header as { config?: { provider?: string } } | undefined)?.config?.provider;
}

export default defineLiveContract({
  id: 'turn/completes',
  title: 'A turn with a tool call completes, and so does a later one',
  explanation: `The scripted model calls the host's \`read\` tool through the real agent loop, then each tool that the plugin
adds, and then answers a plain prompt. The plugin's short timers and pending promises are awaited between turns, so what it
writes after one turn is part of the next. A guard may deny the \`read\` call, but a listener may not break it.`,
  stage: 'exercised',
  check({ turns, refusal, host }) {
    if (refusal !== undefined) return [failedTurn('The host refuses to start a turn.', refusal, refusal)];
    const failure = turns.find(isFailure);
    if (!failure) return turns.some(isUnanswered) ? [UNANSWERED] : brokenHostTool(host, turns);

    const provider = turns[0] && providerOf(turns[0].turn);
    if (provider !== undefined && provider !== 'deepseek-official' && host.model.requests.length === 0) {
      return {
        skipped: `The plugin sends turns to the provider "${provider}", for which the scripted model cannot answer.`,
      };
    }
    const { outcome, error } = failure.turn;
    const evidence = error?.message ?? '';
    const trace = listenerBehind(host, evidence) ?? host.logs.map(({ text }) => text).join('\n');
    return [failedTurn(`${SUBJECTS[failure.kind]} ended as "${outcome}".`, evidence, trace)];
  },
});
