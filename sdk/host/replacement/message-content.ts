import { isBlock } from '../../contracts/blocks.ts';
import { isRecord } from '../../contracts/json.ts';
import type { ContentBlock } from '../../contracts/schemas/content.ts';
import { wellFormedCopy } from '../well-formed.ts';
import { ContextError } from './context-error.ts';

/**
 * Text, or a list of text, image and file blocks. It may not be blank.
 *
 * @example
 * const content: MessageContent = [{ type: 'text', text: 'What is this?' }, imageBlock];
 */
export type MessageContent = string | readonly ContentBlock[];

/** A copy, so that what was checked is what gets written. `field` names the content in errors. */
export function toBlocks(content: MessageContent, field: string): ContentBlock[] {
  const blocks = typeof content === 'string' ? [{ type: 'text', text: content }] : content;
  if (!Array.isArray(blocks) || !blocks.every(isUserBlock)) {
    throw new ContextError('bad-plan', `\`${field}\` must be text, or a list of text, image and file blocks.`);
  }
  if (blocks.every((block) => isBlock(block, 'text') && block.text.trim() === '')) {
    throw new ContextError('blank-content', `\`${field}\` is blank, and model APIs refuse an empty message.`);
  }
  return wellFormedCopy(blocks);
}

function isUserBlock(block: unknown): block is ContentBlock {
  if (!isRecord(block)) return false;
  if (block.type === 'text') return typeof block.text === 'string';
  return (block.type === 'image' || block.type === 'file') && isRecord(block.attachment);
}
