// The view unions again, without TypeBox, for a browser bundle. A property test holds these to the schemas.
import type { ToolCallView, ToolResultView } from '../schemas/tool-view.ts';
import {
  count,
  type Fields,
  flag,
  listOf,
  name,
  nullOr,
  number,
  oneOf,
  open,
  positive,
  satisfying,
  type Shape,
  tagged,
  text,
} from '../shape.ts';

const attachment = { attachmentId: name, bytes: count };
const content = listOf(
  tagged(
    'type',
    {
      text: open({ text }),
      reasoning: open({ text }),
      image: open({
        attachment: open({ ...attachment, mediaType: text, width: positive, height: positive }, { name: text }),
      }),
      file: open({ attachment: open(attachment, { name: text }) }),
      'tool-call': open({ id: text, name: text, arguments: text }),
    },
    open({ type: satisfying((type) => typeof type === 'string' && type !== 'tool-result', 'a block type') }),
  ),
);
const diffs = listOf(open({ path: text, oldText: nullOr(text), newText: text }));
const locations = listOf(open({ path: text }, { line: number }));
const callKind = oneOf('read', 'edit', 'delete', 'move', 'search', 'execute', 'fetch', 'other');

const callView = tagged('card', {
  generic: open({ title: text }, { kind: callKind, content, locations }),
  terminal: open({ title: text }, { description: text, cwd: text }),
  diff: open({ title: text, diffs }, { locations }),
} satisfies Record<ToolCallView['card'], Shape>);

function card(required: Fields, optional: Fields = {}): Shape {
  return open(required, { title: text, ...optional });
}

const search = { truncated: flag, total: number };
const matches = listOf(open({ lineNumber: number, line: text }));
const sources = listOf(open({ url: text }, { title: text, snippet: text, publishedAt: text }));

const resultView = tagged('card', {
  generic: card({}, { content }),
  terminal: card({}, { output: text, exitCode: number, signal: text }),
  diff: card({ diffs }),
  search: tagged('shape', {
    matches: card({ ...search, files: listOf(open({ path: text, matches })) }),
    paths: card({ ...search, paths: listOf(text) }),
  }),
  read: card(
    { path: text, offset: number, lines: listOf(open({ number, text })), totalLines: number },
    { lang: text, content },
  ),
  web: tagged('kind', {
    search: card({ sources, truncated: flag }, { answer: text }),
    fetch: card({ url: text, statusCode: number, truncated: flag }),
  }),
} satisfies Record<ToolResultView['card'], Shape>);

/**
 * Whether a value fits `ToolCallViewSchema`. It bundles no TypeBox.
 *
 * @example
 * isToolCallView({ card: 'terminal', title: 'ls' }); // true
 */
export function isToolCallView(value: unknown): value is ToolCallView {
  return callView(value) === undefined;
}

/**
 * Whether a value fits `ToolResultViewSchema`. It bundles no TypeBox.
 *
 * @example
 * isToolResultView({ card: 'diff' }); // false: it has no diffs
 */
export function isToolResultView(value: unknown): value is ToolResultView {
  return resultView(value) === undefined;
}
