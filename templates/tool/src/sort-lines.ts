import { defineTool } from 'dsh-plugin-kit/host';
import * as Type from 'typebox';

const Parameters = Type.Object({
  text: Type.String({ description: 'The lines to sort.' }),
  descending: Type.Optional(Type.Boolean({ description: 'Put the last line first.' })),
  unique: Type.Optional(Type.Boolean({ description: 'Keep one of each repeated line.' })),
});

const naturalOrder = new Intl.Collator('en', { numeric: true });

export function sortLines({ text, descending, unique }: Type.Static<typeof Parameters>): string {
  const lines = text.split(/\r?\n/).filter((line) => line.trim() !== '');
  // The model reads a thrown message as the result of its call.
  if (lines.length === 0) throw new Error('There are no lines to sort.');
  const sorted = (unique ? [...new Set(lines)] : lines).toSorted(naturalOrder.compare);
  return (descending ? sorted.toReversed() : sorted).join('\n');
}

export const sortLinesTool = defineTool({
  name: 'sort_lines',
  description: 'Sorts lines of text in natural order, so that "item 2" comes before "item 10". Drops blank lines.',
  parameters: Parameters,
  concurrent: true,
  // The model reads the value, and the user sees the card.
  execute: sortLines,
  view: ({ text }, sorted) => ({ card: 'diff', diffs: [{ path: 'lines', oldText: text, newText: sorted }] }),
});
