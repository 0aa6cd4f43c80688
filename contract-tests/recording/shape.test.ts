import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { diffShapes } from './diff-shapes.ts';
import { diffValues } from './diff-values.ts';
import { normalise } from './normalise.ts';
import { shapeOf } from './shape.ts';
import { describeBreaks } from './wire-change.ts';

const inWords = (before: unknown[], after: unknown[]) =>
  diffShapes(shapeOf(before), shapeOf(after)).map(({ message, breaks }) => `${message} ${describeBreaks(breaks)}`);

test.for([
  [[{ a: 1, b: 'x' }], [{ b: 'y', a: 2 }], []],
  [[{ a: [] }], [{ a: [1] }], []],
  [[{ a: { b: { c: 1 } } }], [{ a: {} }], ['a.b is gone. breaks a reader and a writer']],
  [[{}], [{ a: 1 }], ['a is new (number, always present). breaks a writer']],
  [[{}], [{ a: 1 }, {}], ['a is new (number, sometimes present). breaks nothing']],
  [[{ a: 1 }], [{ a: 1 }, {}], ['a is now sometimes missing. breaks a reader']],
  [[{ a: 1 }, {}], [{ a: 1 }], ['a is now always present. breaks a writer']],
  [[{ a: 1 }], [{ a: '1' }], ['a was number and is now string. breaks a reader and a writer']],
  [[{ a: 1 }], [{ a: 1 }, { a: null }], ['a was number and is now null or number. breaks a reader']],
  [[{ start: 1 }], [{ startSeq: 1 }], ['start is now named startSeq. breaks a reader and a writer']],
  [[{ role: 'user' }], [{ role: 'tool' }], ['role was "user" and is now "tool". breaks a reader and a writer']],
  [
    [{ a: [{ type: 'x' }] }],
    [{ a: [{ type: 'x' }, { type: 'y', b: 1 }] }],
    ['a[]<y> is a new variant. breaks nothing'],
  ],
  [[{ kind: 'x' }, { kind: 'y' }], [{ kind: 'x' }], ['<y> no longer occurs. breaks a reader and a writer']],
  [[{ constructor: 1 }], [{}], ['constructor is gone. breaks a reader and a writer']],
] as [unknown[], unknown[], string[]][])('%j against %j', ([before, after, words]) => {
  expect(inWords(before, after)).toEqual(words);
});

test('a value differs from another exactly when they are not equal, and never in shape from itself', async () => {
  const json = fc.jsonValue({ maxDepth: 3 }).map((value) => JSON.parse(JSON.stringify(value)));
  const property = fc.property(json, json, (left, right) => {
    expect(inWords([left, right], [right, left])).toEqual([]);
    expect(diffValues(left, structuredClone(left))).toEqual([]);
    expect(diffValues(left, right).length === 0).toBe(JSON.stringify(left) === JSON.stringify(right));
  });
  await fc.assert(property, { seed: 1, numRuns: 200 });
});

test('two runs normalise to one value, in which equal ids stay equal', () => {
  const run = (root: string, port: number) => {
    const [first, second] = [crypto.randomUUID(), crypto.randomUUID()];
    const text = `${root}/work/a.txt in ${root} at http://127.0.0.1:${port}/`;
    const value = { ids: [first, `call_${second}`, first], time: port, dt: [port], seq: 7, text, gone: undefined };
    return normalise(value, { replace: { [root]: '/scratch', [`${root}/work`]: '/$&' } });
  };
  const id = '00000000-0000-4000-8000-00000000000';
  expect(run('/tmp/一 (1)', 4000)).toStrictEqual(run('/var/b', 51234));
  expect(run('/tmp/a', 4000)).toStrictEqual({
    ids: [`${id}1`, `call_${id}2`, `${id}1`],
    time: 0,
    dt: [0],
    seq: 7,
    text: '/$&/a.txt in /scratch at http://127.0.0.1:0/',
  });
});
