// The host's own YAML library and schema, so that a file gets exactly the host's verdict.
import { JSON_SCHEMA, load, Type } from 'js-yaml';

/** A `!!js` value. The host evaluates it at boot; here it stays text. */
export class Expression {
  readonly source: string;

  constructor(source: string) {
    this.source = source;
  }
}

export interface ParsedYaml {
  value: unknown;
  /** The line of a key in a mapping, or of the mapping's first key. */
  lineOf(mapping: object, key?: string): number | undefined;
}

const schema = JSON_SCHEMA.extend(
  new Type('tag:yaml.org,2002:js', {
    kind: 'scalar',
    resolve: (data: unknown) => typeof data === 'string',
    construct: (source: string) => new Expression(source),
  }),
);

/** Throws a YAMLException where the host would. */
export function parseYaml(text: string): ParsedYaml {
  const keyLines = new WeakMap<object, Map<unknown, number>>();
  const open: Map<unknown, number>[] = [];
  const value = load(text, {
    schema,
    listener(event, state) {
      if (event === 'open') {
        open.push(new Map());
        return;
      }
      const children = open.pop();
      const result: unknown = state.result;
      if (typeof result === 'object' && result !== null && children && !keyLines.has(result))
        keyLines.set(result, children);
      const siblings = open.at(-1);
      if (siblings && !siblings.has(result)) siblings.set(result, state.line + 1);
    },
  });
  return {
    value,
    lineOf: (mapping, key) => keyLines.get(mapping)?.get(key) ?? keyLines.get(mapping)?.values().next().value,
  };
}
