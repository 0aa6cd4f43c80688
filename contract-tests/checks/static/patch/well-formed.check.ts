import { finding, type StaticCheck } from '../static-check.ts';
import { PROBLEMS } from './read-patch.ts';

export default {
  id: 'patch/well-formed',
  title: 'The patch file is a list that the host can apply',
  explanation: `The patch is a YAML list of \`insert\` entries and edits. It is read here with the host's own parser and schema;
\`!!js\` values are left unevaluated. The usual faults are an unquoted \`@scope/name\`, a file that is empty or holds only
comments, and a missing dash.`,
  run: ({ patch }) =>
    patch.problems.map(({ kind, place, detail }) => {
      const [problem, fix] = PROBLEMS[kind];
      return finding('error', place, {
        message: `${place.file} ${problem}${detail ? `: ${detail}` : ''}.`,
        impact: 'The host does not start once the plugin is added.',
        fix,
      });
    }),
} satisfies StaticCheck;
