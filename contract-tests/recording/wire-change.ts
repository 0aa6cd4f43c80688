/** A reader is code that takes a value from the host. A writer gives it one. */
export type Party = 'reader' | 'writer';

/** One difference between two values or two shapes. */
export interface WireChange {
  /** Such as `data.message.content[]<text>.text`. `[]` is any item, and `<text>` the variant with that tag. */
  path: string;
  kind: 'added' | 'removed' | 'renamed' | 'retyped' | 'optional' | 'required' | 'value';
  /** One sentence, which names the path. */
  message: string;
  /** Whose code, written for the old side, stops working on the new one. */
  breaks: Party[];
}

export function fieldPath(path: string, key: string): string {
  const name = /^[\w$@/-]+$/.test(key) ? key : JSON.stringify(key);
  return path === '' ? name : `${path}.${name}`;
}

export function wireChange(path: string, kind: WireChange['kind'], predicate: string, ...breaks: Party[]): WireChange {
  return { path, kind, message: `${path || 'The value'} ${predicate}.`, breaks };
}

/** Such as "breaks a reader and a writer". */
export function describeBreaks(breaks: readonly Party[]): string {
  return `breaks ${breaks.map((party) => `a ${party}`).join(' and ') || 'nothing'}`;
}
