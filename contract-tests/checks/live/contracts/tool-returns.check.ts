import type { ToolResult } from '../../../harness/turn.ts';
import { MISSING_NAME } from '../code-mistakes.ts';
import { defineLiveContract, type LiveFinding } from '../live-contract.ts';
import { TOOL_PATIENCE_MS } from '../stages/exercise.ts';

const SLOW_TOOL: LiveFinding = {
  severity: 'warning',
  message: `The plugin's tools were still running after ${TOOL_PATIENCE_MS / 1000} s, so their turn was cancelled.`,
  impact: 'A turn that calls them may wait until the user presses Stop.',
  fix: 'Give each tool a timeoutMs, and pass exec.signal to what it waits for.',
};

function resultFindings({ name, text, isError, errorCode }: ToolResult): LiveFinding[] {
  if (errorCode === 'INVALID_TOOL_OUTPUT') {
    return [
      {
        severity: 'error',
        message: `The host rejected the result of the tool "${name}".`,
        impact: 'The tool does its work, and then the model and the user are told that it failed.',
        fix: 'Return plain JSON that fits output.schema, with no undefined in it, and let render and presentationMeta take it.',
        evidence: text,
      },
    ];
  }
  if (!isError || !MISSING_NAME.test(text)) return [];
  return [
    {
      severity: text.includes('without inject') ? 'error' : 'warning',
      message: `The tool "${name}" uses a function or service that is not there.`,
      impact: 'Each call that reaches that line fails.',
      fix: 'Fix the error shown. If the made-up arguments caused it, give the parameters "examples".',
      evidence: text,
    },
  ];
}

export default defineLiveContract({
  id: 'tool/returns',
  title: "The plugin's tools return what they declare",
  explanation: `Each tool that the plugin adds is called once, with the smallest arguments that its schema allows, or with
the schema's \`examples\` or \`default\`. A tool may refuse made-up arguments, so an error result is no finding. A result that
breaks the tool's own output schema, or a \`render\` or \`presentationMeta\` that throws, is one: the host turns the call into
an error after its side effects have happened. So is an error such as "is not a function", which no tool means to give.`,
  stage: 'exercised',
  check({ turns, cancelledTools }) {
    const results = turns.find(({ kind }) => kind === 'plugin tools')?.turn.toolResults;
    if (!results?.length) return { skipped: 'The model was offered no tool from the plugin.' };
    const findings = results.flatMap(resultFindings);
    return cancelledTools ? [...findings, SLOW_TOOL] : findings;
  },
});
