import * as fc from 'fast-check';
import { Compile } from 'typebox/schema';
import { expect, test } from 'vitest';
import {
  type ToolCallView,
  ToolCallViewSchema,
  type ToolResultView,
  ToolResultViewSchema,
} from '../schemas/tool-view.ts';
import { damaged } from '../test-support/damage.ts';
import { type RawToolResult, resolveToolView } from './resolve-tool-view.ts';
import { isToolCallView, isToolResultView } from './view-shapes.ts';

const diffs = [{ path: 'a.txt', oldText: 'one', newText: 'two' }];
const page = { path: 'a.txt', offset: 2, lines: [{ number: 2, text: 'two' }], totalLines: 2, lang: 'text' };
const files = [{ path: 'a.txt', matches: [{ lineNumber: 1, line: 'one' }] }];
const sources = [{ url: 'https://example.com', title: 'Example', snippet: 's', publishedAt: '2026' }];
const counts = { truncated: false, total: 1 };
const fetched = { url: 'https://example.com', statusCode: 200, truncated: false };

function raw(name: string, input: object, meta?: unknown, text = 'done'): RawToolResult {
  return { name, arguments: JSON.stringify(input), content: [{ type: 'text', text }], meta, isError: false };
}

const DERIVED: [RawToolResult, ToolResultView][] = [
  [raw('edit', { file_path: 'a.txt' }, { diffs }), { card: 'diff', title: 'Edit a.txt', diffs }],
  [raw('fs.edit', {}, { diffs }), { card: 'diff', title: 'Edit a.txt', diffs }],
  [raw('fs.read', {}, { diffs }), { card: 'diff', title: 'Read a.txt', diffs }],
  [
    { ...raw('write', {}, { diffs }), arguments: '{"file_pa' },
    { card: 'diff', title: 'Write a.txt', diffs },
  ],
  [
    raw('write', { file_path: 'b', content: 'new' }, { diffs: [] }),
    { card: 'diff', title: 'Write b', diffs: [{ path: 'b', oldText: null, newText: 'new' }] },
  ],
  [
    raw('read', {}, page, '<path>a</path>\n<type>file</type>\n<content>\n2: two\n</content>'),
    { card: 'read', ...page, content: [{ type: 'text', text: '2: two' }] },
  ],
  [raw('bash', {}, undefined, 'ok\n'), { card: 'terminal', output: 'ok\n', exitCode: 0 }],
  [raw('bash', {}, undefined, 'no\n[exit code: 3]'), { card: 'terminal', output: 'no', exitCode: 3 }],
  [
    raw('bash', {}, undefined, 'no\n[killed by signal: SIGKILL]'),
    { card: 'terminal', output: 'no', signal: 'SIGKILL' },
  ],
  [raw('grep', {}, { shape: 'matches', files, ...counts }), { card: 'search', shape: 'matches', files, ...counts }],
  [
    raw('glob', {}, { shape: 'paths', paths: ['a'], ...counts }),
    { card: 'search', shape: 'paths', paths: ['a'], ...counts },
  ],
  [
    raw('web_search', { queries: ['a', 'b'] }, { sources, truncated: true, answer: 'x' }),
    { card: 'web', kind: 'search', title: 'a, b', sources, truncated: true, answer: 'x' },
  ],
  [raw('web_fetch', { url: 'example.com' }, fetched), { card: 'web', kind: 'fetch', title: 'example.com', ...fetched }],
];

test.each(DERIVED)('derives the card of a built-in tool: %j', (result, view) => {
  expect(resolveToolView(result)).toStrictEqual(view);
});

test('a valid card on the wire wins, for any tool', () => {
  const view = { card: 'terminal', output: 'mine' };
  expect(resolveToolView(raw('edit', {}, { ...view, diffs }))).toMatchObject(view);
  expect(resolveToolView(raw('my_tool', {}, view))).toEqual(view);
  expect(resolveToolView({ ...raw('edit', {}, { diffs }), view })).toEqual(view);
});

test.each<[string, RawToolResult]>([
  ['an error', { ...raw('edit', {}, { diffs }), isError: true }],
  ['another name', raw('my_edit', {}, { diffs })],
  ['a name that every object has', raw('constructor', {}, { diffs })],
  ['empty diffs', raw('edit', {}, { diffs: [] })],
  ['malformed diffs', raw('write', { file_path: 'a', content: 'b' }, { diffs: [{ path: 1 }] })],
  ['an invalid card', raw('edit', {}, { card: 'chart', diffs })],
  ['lines out of range', raw('read', {}, { ...page, totalLines: 1 })],
  ['the wrong search shape', raw('grep', {}, { shape: 'paths', paths: [], ...counts })],
  ['a background command', raw('bash', { run_in_background: true })],
  ['no result at all', undefined as never],
])('%s gives generic', (_case, result) => {
  expect(resolveToolView(result)).toEqual({ card: 'generic' });
});

const resultSchema = Compile(ToolResultViewSchema);

test('any input gives a view that fits the schema', async () => {
  const inputs = damaged(
    DERIVED.map(([result]) => result),
    2,
  );
  await fc.assert(
    fc.property(inputs, (result) => {
      expect(resultSchema.Check(resolveToolView(result))).toBe(true);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test('the light shape checks agree with the schemas', async () => {
  const attachment = { attachmentId: 'a', name: 'n', bytes: 1 };
  const content = [
    { type: 'reasoning', text: 't' },
    { type: 'image', attachment: { ...attachment, mediaType: 'image/png', width: 1, height: 1 } },
    { type: 'file', attachment },
    { type: 'tool-call', id: 'i', name: 'n', arguments: '{}' },
  ];
  const locations = [{ path: 'a', line: 1 }];
  const calls: ToolCallView[] = [
    { card: 'generic', title: 't', kind: 'read', rawInput: 1, content, locations },
    { card: 'terminal', title: 't', description: 'd', cwd: '/' },
    { card: 'diff', title: 't', diffs, locations },
  ];
  const callSchema = Compile(ToolCallViewSchema);
  const views = damaged([...calls, ...DERIVED.map(([, view]) => view)]);
  const property = fc.property(views, (view) => {
    expect([isToolResultView(view), isToolCallView(view)]).toEqual([resultSchema.Check(view), callSchema.Check(view)]);
  });
  await fc.assert(property, { seed: 1, numRuns: 3000 });
});
