import { expect, test } from 'vitest';
import { sortLines } from '../src/sort-lines.ts';

test('sorts numbers by value, whatever the line endings', () => {
  expect(sortLines({ text: 'item 10\r\n\r\nitem 2\n' })).toBe('item 2\nitem 10');
});

test('drops repeats and reverses on request', () => {
  expect(sortLines({ text: 'a\nb\na', unique: true, descending: true })).toBe('b\na');
});

test('tells the model when there is nothing to sort', () => {
  expect(() => sortLines({ text: '\n' })).toThrow('no lines');
});
