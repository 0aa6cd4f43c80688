import { defineLiveContract, type LiveFinding } from '../live-contract.ts';
import { TOOL_PATIENCE_MS } from '../stages/exercise.ts';

const SLOW_TOOL: LiveFinding = {
  severity: 'warning',
  message: `The plugin's tools were still running after ${TOOL_PATIENCE_MS / 1000} s, so their turn was cancelled.`,
  impact: 'A turn that calls them may wait until the user presses Stop.',
  fix: 'Give each tool a timeoutMs, and pass exec.signal to what it waits for.',
};

export default defineLiveContract({
  id: 'tool/returns',
  title: "The plugin's tools return what they declare",
  explanation: `Each tool that the plugin adds is called once, with the smallest arguments that its schema allows, or with
the schema's \`examples\` or \`default\`. A tool may refuse made-up arguments, so an error result is no finding. A result that
breaks the tool's own output schema, or a \`render\` or \`presentationMeta\` that throws, is one: the host turns the call into
an error after its side effects have happened.`,
  stage: 'exercised',
  check({ turns, cancelledTools }) {
    const results = turns.find(({ kind }) => kind === 'plugin tools')?.turn.toolResults;
    if (!results) return { skipped: 'The model was offered no tool from the plugin.' };
    const invalid = results.filter(({ errorCode }) => errorCode === 'INVALID_TOOL_OUTPUT');
    const findings = invalid.map(({ name, text }): LiveFinding => ({
      severity: 'error',
      message: `The host rejected the result of the tool "${name}".`,
      impact: 'The tool does its work, and then the model and the user are told that it failed.',
      fix: 'Return plain JSON that fits output.schema, with no undefined in it, and let render and presentationMeta take it.',
      evidence: text,
    }));
    return cancelledTools ? [...findings, SLOW_TOOL] : findings;
  },
});
