import type { DomEvidence } from './screen.ts';

/** One look at the DOM, in a line. */
export function describeEvidence({ selector, expected, whileStreaming, found, count, texts }: DomEvidence): string {
  const when = whileStreaming ? 'While streaming: ' : '';
  const shown = texts.length > 0 ? `: ${texts.map((text) => `"${text}"`).join(', ')}` : '';
  if (found) return `${when}${selector} (${count})${shown}`;
  const wanted = expected === undefined ? '' : ` showing "${expected}"`;
  return `${when}Missing: ${selector}${wanted}. The selector matches ${count}${shown}`;
}
