import { printable } from './printable.ts';

/** Any value from a log as one line, with its control characters and line breaks spelled out. */
export function inert(value: unknown): string {
  const text = typeof value === 'string' ? value : (JSON.stringify(value) ?? '');
  return printable(text).replaceAll('\n', '\\n');
}

/** The lines of a text, each {@link inert}. A final line break adds no line. */
export function inertLines(value: unknown): string[] {
  if (typeof value !== 'string') return [inert(value)];
  return value
    .replace(/\r?\n$/, '')
    .split(/\r?\n/)
    .map(inert);
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}
