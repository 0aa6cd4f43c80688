import { printable } from './printable.ts';

/** Markup that is safe as it stands. Only the `html` tag makes it. */
export interface Html {
  readonly markup: string;
}

type Part = Html | string | number | undefined | false | Part[];

function markupOf(part: Part): string {
  if (part === undefined || part === false) return '';
  if (Array.isArray(part)) return part.map(markupOf).join('');
  if (typeof part === 'object') return part.markup;
  return printable(String(part)).replaceAll(/[&<>"']/g, (special) => `&#${special.charCodeAt(0)};`);
}

/** A template tag that escapes every value but other `html` templates. */
export function html(literals: TemplateStringsArray, ...parts: Part[]): Html {
  return { markup: literals.map((literal, index) => literal + markupOf(parts[index])).join('') };
}
