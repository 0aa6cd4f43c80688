import { fieldsOf } from '../json.ts';

const CHARACTERS_PER_TOKEN = 4;
const TOKENS_PER_PART = 4;

function priceText(value: unknown): number {
  return typeof value === 'string' || Array.isArray(value) ? Math.ceil(value.length / CHARACTERS_PER_TOKEN) : NaN;
}

function priceBlockBody(block: unknown): number {
  if (block === null || block === undefined) return NaN;
  const { type, text, name, arguments: input, content } = fieldsOf(block);
  if (type === 'text' || type === 'reasoning') return priceText(text);
  if (type === 'tool-call') return priceText(name) + priceText(input);
  return type === 'tool-result' ? priceBlocks(content) : priceText(JSON.stringify(block));
}

/** What the meter of a format 0 host charges for some blocks. NaN where it throws or yields no number. */
export function priceBlocks(content: unknown): number {
  if (!Array.isArray(content)) return NaN;
  let tokens = 0;
  for (const block of content) tokens += TOKENS_PER_PART + priceBlockBody(block);
  return tokens;
}

export function priceMessage(content: unknown): number {
  return TOKENS_PER_PART + priceBlocks(content);
}
