import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { type Reply, startHost } from '../../../contract-tests/testing.ts';
import { checkSessions } from '../../session/index.ts';
import { EDITOR_PLUGIN, LiveEditor } from './test-support/live-editor.ts';

const SESSIONS = Number(process.env.DSH_KIT_PROPERTY_RUNS ?? 12);
const SEED = Number(process.env.DSH_KIT_PROPERTY_SEED ?? 20_260_819);

const call = { name: 'glob', arguments: { pattern: '*.none' } };
const text = fc.string({ unit: 'grapheme', maxLength: 30 });
const turn = fc.constantFrom<Reply[]>(
  [{ text: 'plain' }],
  [{ reasoning: 'thinking', text: 'considered' }],
  [{ toolCalls: [call] }, { text: 'after one call' }],
  [{ text: 'two at once', toolCalls: [call, call] }, { toolCalls: [call] }, { text: 'after three calls' }],
  [{ toolCalls: [call] }, { fail: { status: 400 } }],
  [{ fail: { status: 400 } }],
  [{ text: 'cut short', maxTokens: true }],
);
const replacement = fc.record({
  start: fc.nat(),
  length: fc.integer({ min: -1, max: 5 }),
  reusesOldId: fc.constantFrom(false, false, false, true),
  content: text,
  prompt: fc.option(text, { nil: undefined, freq: 2 }),
});
const step = fc.oneof(fc.record({ turn }), { weight: 2, arbitrary: fc.record({ replacement }) });
const story = fc.tuple(
  fc.array(fc.record({ turn }), { minLength: 2, maxLength: 3 }),
  fc.array(step, { minLength: 8, maxLength: 12 }),
);

type Replacement = typeof replacement extends fc.Arbitrary<infer Value> ? Value : never;

/** Applies one replacement, and resolves with `written` or the code of its refusal. */
async function attempt(
  editor: LiveEditor,
  seenIds: string[],
  { start, length, reusesOldId, content, prompt }: Replacement,
) {
  const ids = (await editor.describe()).surface.map(({ id }) => id);
  seenIds.push(...ids);
  const first = start % ids.length;
  const last = Math.max(0, Math.min(first + length, ids.length - 1));
  const from = reusesOldId ? seenIds[start % seenIds.length]! : ids[first]!;
  const logLength = await editor.logLength();

  const { value, code, written } = await editor.replace({ from, to: ids[last], content, prompt });
  const isUntouched = (await editor.logLength()) === logLength;
  expect({ isUntouched, written }).toEqual(code ? { isUntouched: true, written: 'nothing' } : { isUntouched: false });
  if (code) return code;

  if (prompt !== undefined) await editor.session.waitForTurn();
  const expected = ids.toSpliced(ids.indexOf(from), last - ids.indexOf(from) + 1, `dsh-kit.1.test.${value.id}`);
  if (prompt !== undefined) expected.push(value.id);
  const seenByModel = await editor.host.evaluate(
    (ctx, id) =>
      ctx.sessions
        .get(id)
        .deriveMessages()
        .map((message: { id: string }) => message.id),
    editor.session.id,
  );
  expect(seenByModel.slice(0, expected.length)).toEqual(expected);
  return 'written';
}

it(
  'refuses a random replacement with nothing written, or leaves a session that is sound without the plugin',
  async () => {
    await using host = await startHost({ plugins: [EDITOR_PLUGIN] });
    const editors: LiveEditor[] = [];
    const outcomes = new Set<string>();
    for (const steps of await fc.sample(story, { seed: SEED, numRuns: SESSIONS })) {
      const editor = new LiveEditor(host, await host.createSession());
      const seenIds: string[] = [];
      for (const next of steps.flat()) {
        if ('replacement' in next) {
          outcomes.add(await attempt(editor, seenIds, next.replacement));
        } else {
          editor.session.script(...next.turn);
          await editor.session.prompt('Go on.');
        }
      }
      editors.push(editor);
    }
    expect([...outcomes].sort()).toEqual([
      'bad-plan',
      'blank-content',
      'span-not-on-surface',
      'splits-tool-call',
      'written',
    ]);

    await host.restart({ remove: ['context-editor'] });
    for (const editor of editors) {
      expect(await editor.session.history()).not.toEqual([]);
      const [runningTotal, ...others] = await editor.totals();
      expect(others).toEqual([runningTotal, runningTotal]);
      expect((await editor.session.prompt('Still there?')).outcome).toBe('completed');
    }
    expect(host.model.requests.filter(({ refusal }) => refusal)).toEqual([]);

    await host.stop();
    const reports = await checkSessions(join(host.dshHome, 'sessions'), { strict: true });
    expect(reports.map(({ findings }) => findings)).toEqual(editors.map(() => []));
  },
  180_000 + SESSIONS * 5000,
);
