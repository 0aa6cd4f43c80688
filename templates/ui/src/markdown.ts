const PREVIEW_LENGTH = 80;

export function asQuote(text: string): string {
  return text
    .trim()
    .split(/\r?\n/)
    .map((line) => `> ${line}`.trimEnd())
    .join('\n');
}

export function previewOf(text: string): string {
  const [firstLine = ''] = text.trim().split(/\r?\n/);
  // By character, so that an emoji is not cut in half.
  const characters = Array.from(new Intl.Segmenter().segment(firstLine), ({ segment }) => segment);
  return `${characters.slice(0, PREVIEW_LENGTH).join('')} …`;
}
