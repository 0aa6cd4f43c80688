import type { SourceFile } from './source-file.ts';
import { callOf } from './syntax.ts';
import { itemsOf, textOf } from './values.ts';

function argumentsOfCalls(file: SourceFile, word: string, position: number): string[] {
  return (file.words.get(word) ?? []).flatMap((mention) => {
    const callee = mention.type === 'Super' ? mention : mention.parent;
    const node = callee && callOf(callee)?.arguments[position];
    if (!node) return [];
    return (itemsOf({ node })?.items ?? [{ node }]).flatMap((item) => textOf(item) ?? []);
  });
}

/** The names that a file may add to a context. It errs towards too many, because they only excuse a use. */
export function providedServices(file: SourceFile): string[] {
  const staticNames = (file.words.get('provide') ?? []).flatMap(({ parent }) =>
    parent?.type === 'PropertyDefinition' && parent.value ? (textOf({ node: parent.value }) ?? []) : [],
  );
  return [
    ...staticNames,
    ...argumentsOfCalls(file, 'provide', 0),
    ...argumentsOfCalls(file, 'accessor', 0),
    ...argumentsOfCalls(file, 'mixin', 1),
    ...argumentsOfCalls(file, 'super', 1),
  ];
}
