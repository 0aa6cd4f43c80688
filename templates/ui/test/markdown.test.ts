import { expect, test } from 'vitest';
import { asQuote, previewOf } from '../src/markdown.ts';

test('quotes every line, whatever the line endings', () => {
  expect(asQuote('One\r\n\r\nTwo\n')).toBe('> One\n>\n> Two');
});

test('a preview ends between characters', () => {
  expect(previewOf(`${'👩‍💻'.repeat(100)}\nMore`)).toBe(`${'👩‍💻'.repeat(80)} …`);
});
