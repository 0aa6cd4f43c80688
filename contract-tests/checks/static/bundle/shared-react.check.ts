import type { Node } from 'oxc-parser';
import type { SourceFile } from '../../../surface/code/source-file.ts';
import { assignedTo, enclosing, isFunction } from '../../../surface/code/syntax.ts';
import { placeOf } from '../analysis/place.ts';
import { finding, type StaticCheck } from '../static-check.ts';

/** React exports these, and no minifier renames a property. The first is React 18's, the second React 19's. */
const INTERNALS = [
  '__SECRET_INTERNALS_DO_NOT_USE_OR_YOU_WILL_BE_FIRED',
  '__CLIENT_INTERNALS_DO_NOT_USE_OR_WARN_USERS_THEY_CANNOT_UPGRADE',
];

function assignments(file: SourceFile, member: string): Node[] {
  return (file.words.get(member) ?? []).flatMap(({ parent }) => (parent && assignedTo(parent) ? parent : []));
}

export default {
  id: 'bundle/shared-react',
  title: "The client bundle uses the page's React",
  explanation: `Hooks work only with the React that renders the component, and the page renders every slot with its own. A
bundled copy makes them throw, and its elements are refused once the page moves to React 19. A bundle that also brings its
own react-dom can render a root of its own, so that is a warning.`,
  run({ clientHalf }) {
    if (!clientHalf) return [];
    const { file } = clientHalf;
    const modulesWithHooks = assignments(file, 'useState').map((node) => enclosing(node, isFunction));
    const copy = INTERNALS.flatMap((name) => assignments(file, name)).find((node) =>
      modulesWithHooks.includes(enclosing(node, isFunction)),
    );
    if (!copy) return [];
    return [
      finding(
        assignments(file, 'flushSync').length > 0 ? 'warning' : 'error',
        { file: file.path, line: placeOf(copy).line },
        {
          message: 'The bundle holds its own copy of React.',
          impact: 'A component that uses a hook throws when the page renders it.',
          fix: 'Mark `react`, `react/jsx-runtime` and `react-dom` as external.',
        },
      ),
    ];
  },
} satisfies StaticCheck;
