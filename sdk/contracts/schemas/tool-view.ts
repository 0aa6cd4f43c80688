import * as Type from 'typebox';
import { ContentBlockSchema } from './content.ts';

const OptionalText = Type.Optional(Type.String());
const OptionalContent = Type.Optional(Type.Array(ContentBlockSchema));

/**
 * The schema of {@link FileDiff}.
 *
 * @example
 * if (Check(FileDiffSchema, value)) use(value);
 */
export const FileDiffSchema = Type.Object({
  path: Type.String(),
  oldText: Type.Union([Type.String(), Type.Null()]),
  newText: Type.String(),
});

/**
 * One hunk or one whole file. `oldText` is `null` where there was no earlier text.
 *
 * @example
 * const diff: FileDiff = { path: 'a.txt', oldText: 'one\n', newText: 'two\n' };
 */
export type FileDiff = Type.Static<typeof FileDiffSchema>;

const Locations = Type.Optional(Type.Array(Type.Object({ path: Type.String(), line: Type.Optional(Type.Number()) })));

/**
 * The schema of {@link ToolCallView}.
 *
 * @example
 * if (Check(ToolCallViewSchema, value)) use(value);
 */
export const ToolCallViewSchema = Type.Union([
  Type.Object({
    card: Type.Literal('generic'),
    title: Type.String(),
    kind: Type.Optional(Type.Enum(['read', 'edit', 'delete', 'move', 'search', 'execute', 'fetch', 'other'])),
    rawInput: Type.Optional(Type.Unknown()),
    content: OptionalContent,
    locations: Locations,
  }),
  Type.Object({ card: Type.Literal('terminal'), title: Type.String(), description: OptionalText, cwd: OptionalText }),
  Type.Object({
    card: Type.Literal('diff'),
    title: Type.String(),
    diffs: Type.Array(FileDiffSchema),
    locations: Locations,
  }),
]);

/**
 * The card of a call that is still running.
 *
 * @example
 * const view: ToolCallView = { card: 'terminal', title: 'npm test', cwd: '/srv/app' };
 */
export type ToolCallView = Type.Static<typeof ToolCallViewSchema>;

const search = { card: Type.Literal('search'), title: OptionalText, truncated: Type.Boolean(), total: Type.Number() };
const web = { card: Type.Literal('web'), title: OptionalText, truncated: Type.Boolean() };

/**
 * The schema of {@link ToolResultView}.
 *
 * @example
 * if (Check(ToolResultViewSchema, value)) use(value);
 */
export const ToolResultViewSchema = Type.Union([
  Type.Object({ card: Type.Literal('generic'), title: OptionalText, content: OptionalContent }),
  Type.Object({
    card: Type.Literal('terminal'),
    title: OptionalText,
    output: OptionalText,
    exitCode: Type.Optional(Type.Number()),
    signal: OptionalText,
  }),
  Type.Object({ card: Type.Literal('diff'), title: OptionalText, diffs: Type.Array(FileDiffSchema) }),
  Type.Object({
    ...search,
    shape: Type.Literal('matches'),
    files: Type.Array(
      Type.Object({
        path: Type.String(),
        matches: Type.Array(Type.Object({ lineNumber: Type.Number(), line: Type.String() })),
      }),
    ),
  }),
  Type.Object({ ...search, shape: Type.Literal('paths'), paths: Type.Array(Type.String()) }),
  Type.Object({
    card: Type.Literal('read'),
    title: OptionalText,
    path: Type.String(),
    offset: Type.Number(),
    lines: Type.Array(Type.Object({ number: Type.Number(), text: Type.String() })),
    totalLines: Type.Number(),
    lang: OptionalText,
    content: OptionalContent,
  }),
  Type.Object({
    ...web,
    kind: Type.Literal('search'),
    sources: Type.Array(
      Type.Object({ url: Type.String(), title: OptionalText, snippet: OptionalText, publishedAt: OptionalText }),
    ),
    answer: OptionalText,
  }),
  Type.Object({ ...web, kind: Type.Literal('fetch'), url: Type.String(), statusCode: Type.Number() }),
]);

/**
 * The card of a settled call.
 *
 * @example
 * const view: ToolResultView = { card: 'terminal', output: 'ok\n', exitCode: 0 };
 */
export type ToolResultView = Type.Static<typeof ToolResultViewSchema>;

/**
 * The result view of one card.
 *
 * @example
 * const view: ResultCard<'diff'> = { card: 'diff', diffs: [] };
 */
export type ResultCard<Card extends ToolResultView['card']> = Extract<ToolResultView, { card: Card }>;
