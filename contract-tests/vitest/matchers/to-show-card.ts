import type { MatcherState } from 'vitest';
import type { ToolResultView } from '../../../sdk/contracts/index.ts';
import { resolveToolView } from '../../../sdk/contracts/tool-views/resolve-tool-view.ts';
import type { Turn } from '../../harness/turn.ts';
import { matchSubset, type Subset, type Verdict } from './matcher.ts';

function describeCalls({ toolResults, outcome, error }: Turn): string {
  const calls = toolResults.length > 0 ? `It called: ${toolResults.map(({ name }) => name).join(', ')}.` : '';
  return `It ended as "${outcome}"${error ? ` (${error.message})` : ''}. ${calls}`.trim();
}

export function toShowCard(this: MatcherState, turn: Turn, tool: string, expected: Subset<ToolResultView>): Verdict {
  if (!Array.isArray(turn?.toolResults)) throw new TypeError('toShowCard takes a turn: await session.prompt(…).');
  const verdicts = turn.toolResults
    .filter(({ name }) => name === tool)
    .map((result): Verdict => {
      if (result.isError) return { pass: false, message: () => `The call of ${tool} failed: ${result.text}` };
      return matchSubset(this, `The card of ${tool}`, resolveToolView(result), expected);
    });
  const notCalled = { pass: false, message: (): string => `The turn has no result of ${tool}. ${describeCalls(turn)}` };
  return verdicts.find(({ pass }) => pass) ?? verdicts.at(-1) ?? notCalled;
}
