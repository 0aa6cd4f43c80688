// Log text is written by models, tools and plugins. On a terminal it must stay text.

const CONTROLS = /[\p{Cc}\u202A-\u202E\u2066-\u2069]/gu;

function visible(control: string): string {
  return control === '\t' ? control : `\\u${control.charCodeAt(0).toString(16).padStart(4, '0')}`;
}

/** One line, with escape sequences, line breaks and direction overrides spelled out. */
export function inert(value: unknown): string {
  return (typeof value === 'string' ? value : (JSON.stringify(value) ?? '')).replace(CONTROLS, visible);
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
