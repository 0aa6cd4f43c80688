import type { Node } from 'oxc-parser';
import { fileOf, parseSource, type SourceFile } from '../../../surface/code/source-file.ts';
import { countWhile, keyName } from '../../../surface/code/syntax.ts';

/** Where in the packed files. Lines count from 1, columns from 0. */
export interface Place {
  file: string;
  line?: number;
  column?: number;
}

const lineStarts = new WeakMap<SourceFile, number[]>();

export function placeAt(file: SourceFile, offset: number): Place {
  const starts = lineStarts.get(file) ?? [0, ...Array.from(file.text.matchAll(/\n/g), ({ index }) => index + 1)];
  lineStarts.set(file, starts);
  const line = countWhile(starts, (start) => start <= offset) - 1;
  return { file: file.path, line: line + 1, column: offset - (starts[line] ?? 0) };
}

export function placeOf(node: Node): Place {
  // In a chain of calls, the member's own name is where a reader looks.
  return placeAt(fileOf(node), node.type === 'MemberExpression' ? node.property.start : node.start);
}

/** Finds fields of a JSON file. A field that is not there is placed at the nearest one around it. */
export function jsonPlaces(path: string, text: string): (...keys: string[]) => Place {
  let file: SourceFile | undefined;
  return (...keys) => {
    file ??= parseSource(path, `(${text}\n)`);
    const [statement] = file.program.body;
    let value: Node | undefined = statement?.type === 'ExpressionStatement' ? statement.expression : undefined;
    let offset = 0;
    for (const key of keys) {
      const properties: Node[] = value?.type === 'ObjectExpression' ? value.properties : [];
      const property = properties.findLast((node) => node.type === 'Property' && keyName(node.key) === key);
      if (property?.type !== 'Property') break;
      offset = property.start;
      value = property.value;
    }
    return { file: path, line: placeAt(file, offset).line };
  };
}
