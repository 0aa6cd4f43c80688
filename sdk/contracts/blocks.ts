import type { ContentBlock, KnownBlock } from './schemas/content.ts';

/**
 * Narrows a block by its type. A plain comparison cannot, because the set of types is open.
 *
 * @example
 * const images = message.content.filter((block) => isBlock(block, 'image'));
 */
export function isBlock<Name extends KnownBlock['type']>(
  block: ContentBlock,
  type: Name,
): block is Extract<KnownBlock, { type: Name }> {
  return block.type === type;
}

/**
 * The text blocks of some content, one per line. Reasoning is left out.
 *
 * @example
 * textOf([{ type: 'text', text: 'Hello' }]); // 'Hello'
 */
export function textOf(content: readonly ContentBlock[]): string {
  return content
    .filter((block) => isBlock(block, 'text'))
    .map((block) => block.text)
    .join('\n');
}
