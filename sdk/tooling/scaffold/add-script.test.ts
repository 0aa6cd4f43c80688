import { expect, test } from 'vitest';
import { addScript } from './add-script.ts';

test.each([
  [
    'tabs, CRLF, a byte-order mark and Chinese',
    '\uFEFF{\r\n\t"d": "说明😀", "files": ["a"],\r\n\t"scripts": {\r\n\t\t"a": "\\u0062"\r\n\t}\r\n}',
    '\uFEFF{\r\n\t"d": "说明😀", "files": ["a"],\r\n\t"scripts": {\r\n\t\t"a": "\\u0062",\r\n\t\t"test": "run"\r\n\t}\r\n}',
  ],
  [
    'no scripts, and a nested key of that name',
    '{\n    "a": { "scripts": {} }\n}\n\n',
    '{\n    "a": { "scripts": {} },\n    "scripts": {\n        "test": "run"\n    }\n}\n\n',
  ],
  ['empty scripts', '{\n  "scripts": {}\n}\n', '{\n  "scripts": {\n    "test": "run"\n  }\n}\n'],
  ['one line', '{"scripts":{"a":"b"}}', '{"scripts":{"a":"b","test": "run"}}'],
  ['a script to replace', '{ "scripts": { "test" : "old" } }', '{ "scripts": { "test" : "run" } }'],
])('keeps the layout of a manifest with %s', (_name, before, after) => {
  expect(addScript(before, 'test', 'run')).toBe(after);
});
