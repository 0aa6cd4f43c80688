import * as Type from 'typebox';
import { expect, test, vi } from 'vitest';
import { resolveToolView } from '../../contracts/index.ts';
import { collectFaults, cordisRoot, importHostPart } from '../test-support/host-parts.ts';
import { defineTool } from './define-tool.ts';

const base = {
  name: 'shout',
  description: 'Puts a text in capitals.',
  parameters: Type.Object({ text: Type.String({ minLength: 1 }) }),
  execute: ({ text }) => text.toUpperCase(),
};

/** Runs one call through the real host's tool pipeline. */
async function run(definition, args = { text: 'hi' }) {
  const root = await cordisRoot();
  await root.plugin((await importHostPart('dsh-system-prompt')).default, {});
  await root.plugin((await importHostPart('dsh-tools')).default, {});
  const tool = defineTool({ ...base, ...definition });
  root.tools.register(tool);
  const signal = new AbortController().signal;
  const result = await root.tools.execute({ callId: 'c1', name: tool.name, arguments: args, signal });
  return { ...result, text: result.content[0].text, card: tool.presentResult?.(args, result) };
}

test('shows the model a string as it is, any other value as JSON, or what render gives', async () => {
  expect((await run({})).text).toBe('HI');
  expect((await run({ execute: () => ({ n: 1, absent: undefined }) })).text).toBe('{"n":1}');
  expect(await run({ execute() {} })).toMatchObject({ isError: false, text: 'null' });
  expect((await run({ render: (_, value) => `${value}!` })).text).toBe('HI!');
  expect((await run({ render: () => [{ type: 'text', text: 'block' }] })).text).toBe('block');
});

test('invalid arguments never reach execute, and the model learns why', async () => {
  const execute = vi.fn();
  const result = await run({ execute }, { text: '' });
  expect(result).toMatchObject({ isError: true, text: expect.stringContaining('arguments/text must not have fewer') });
  expect(execute).not.toHaveBeenCalled();
});

test("holds the value to the whole output schema, beyond the host's subset", async () => {
  expect((await run({ output: Type.String({ maxLength: 2 }) })).isError).toBe(false);
  expect((await run({ output: Type.String({ maxLength: 1 }) })).text).toContain('Invalid value');
});

test('stores the view, less its undefined fields, with a format number', async () => {
  const { meta, card } = await run({ view: (_, output) => ({ card: 'terminal', output, signal: undefined }) });
  expect(meta).toStrictEqual({ card: 'terminal', output: 'HI', viewFormat: 1 });
  expect(card).toStrictEqual({ card: 'terminal', output: 'HI' });
});

test.each([
  ['throws', () => JSON.parse('{')],
  ['is async and rejects', () => Promise.reject(new Error('late'))],
  ['gives a malformed result', () => ({ card: 'diff', diffs: [{ path: 1 }] })],
  ['gives what JSON cannot hold', () => ({ card: 'terminal', title: 't', exitCode: 1n })],
  ['changes the frozen arguments', (args) => (args.text = '')],
])('a presenter that %s is reported and does not fail the call', async (_, presenter) => {
  const faults = collectFaults();
  const result = await run({ view: presenter, render: presenter });
  expect(result).toMatchObject({ isError: false, text: 'HI', card: undefined });
  expect(defineTool({ ...base, callView: presenter }).presentCall(Object.freeze({ text: 'hi' }))).toBeUndefined();
  expect(faults.map((fault) => fault.split(' ')[0])).toEqual(['render()', 'view()', 'callView()']);
});

test.each([
  { type: 'json', value: 1 },
  { type: 'text', text: 'a', lang: 'en' },
  { type: 'tool-call', id: 'c2', name: 'shout', arguments: '{}' },
])('keeps the block %j out of the log, since an upgrade or a model would refuse it', async (block) => {
  const faults = collectFaults();
  expect((await run({ render: () => [block] })).content).toEqual([{ type: 'text', text: 'HI' }]);
  expect(faults).toEqual([expect.stringContaining('render() of tool shout failed')]);
});

test('never gives the model half an emoji', async () => {
  const cut = '😀😀'.slice(0, 3);
  expect((await run({ execute: () => cut })).text).toBe('😀\uFFFD');
  expect((await run({ render: () => [{ type: 'text', text: cut }] })).text).toBe('😀\uFFFD');
});

test('a client that gets only the logged result, as from 0.1.2 on, finds the same card', async () => {
  const view = { card: 'web', kind: 'fetch', url: 'https://a.test/', statusCode: 200, truncated: false };
  const { content, meta, isError } = await run({ view: () => view });
  expect(resolveToolView({ name: 'shout', arguments: '{"text":"hi"}', content, meta, isError })).toMatchObject(view);
});

test('the report of a malformed view is about the card that was meant', async () => {
  const faults = collectFaults();
  await run({ view: () => ({ card: 'web', kind: 'fetch', url: '', statusCode: '200', truncated: false }) });
  expect(faults).toEqual(['view() of tool shout failed: result/statusCode must be number']);
});

test('leaves an oversize view out of the log', async () => {
  const { meta, isError } = await run({ view: () => ({ card: 'terminal', output: '好'.repeat(400_000) }) });
  expect([isError, meta]).toEqual([false, { viewFormat: 1 }]);
});

test('draws no card from an error, older meta or older arguments', () => {
  const tool = defineTool({ ...base, view: vi.fn(), callView: ({ text }) => ({ card: 'generic', title: text }) });
  expect(tool.presentResult({}, { isError: true, meta: { card: 'generic' } })).toBeUndefined();
  for (const meta of [undefined, null, [], { diffs: [] }]) {
    expect(tool.presentResult({}, { isError: false, meta })).toBeUndefined();
  }
  expect(tool.presentCall({ message: 'hi' })).toBeUndefined();
  expect(tool.presentCall({ text: 'hi' })).toEqual({ card: 'generic', title: 'hi' });
});

test.each(['', 'fs.edit', '工具', 'x'.repeat(65)])('refuses the name "%s"', (name) => {
  expect(() => defineTool({ ...base, name })).toThrow('Rename tool');
});
