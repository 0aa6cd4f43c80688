import type { Turn } from '../../../harness/turn.ts';
import { gistOf } from '../evidence.ts';
import { defineLiveContract, type LiveFinding } from '../live-contract.ts';
import type { Exercise } from '../stages/exercise.ts';

const SUBJECTS: Record<Exercise['turns'][number]['kind'], string> = {
  'host tool': 'A turn with a call to the host\'s "read" tool',
  'plugin tools': "A turn with calls to the plugin's tools",
  later: 'A later turn',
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

function providerOf({ entries }: Turn): string | undefined {
  const header = entries.find(({ event }) => event.type === 'request/header')?.event.data.header;
  return (header as { config?: { provider?: string } } | undefined)?.config?.provider;
}

export default defineLiveContract({
  id: 'turn/completes',
  title: 'A turn with a tool call completes, and so does a later one',
  explanation: `The scripted model calls the host's \`read\` tool through the real agent loop, then each tool that the plugin
adds, and then answers a plain prompt. The plugin's short timers and pending promises are awaited between turns, so what it
writes after one turn is part of the next.`,
  stage: 'exercised',
  check({ turns, cancelledTools, refusal, host }) {
    const trace = host.logs.map(({ text }) => text).join('\n');
    if (refusal !== undefined) return [failedTurn('The host refuses to start a turn.', refusal, refusal)];
    const failure = turns.find(
      ({ kind, turn }) => turn.outcome !== 'completed' && !(kind === 'plugin tools' && cancelledTools),
    );
    if (!failure) return [];

    const provider = turns[0] && providerOf(turns[0].turn);
    if (provider !== undefined && provider !== 'deepseek-official' && host.model.requests.length === 0) {
      return {
        skipped: `The plugin sends turns to the provider "${provider}", for which the scripted model cannot answer.`,
      };
    }
    const { outcome, error } = failure.turn;
    return [failedTurn(`${SUBJECTS[failure.kind]} ended as "${outcome}".`, error?.message ?? '', trace)];
  },
});
