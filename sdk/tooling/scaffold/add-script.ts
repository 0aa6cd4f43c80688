import { type Expression, type ObjectExpression, parseSync } from 'oxc-parser';
import { KitError } from '../../contracts/kit-error.ts';

/** How the file is laid out: both are empty in a manifest on one line. */
interface Layout {
  newline: string;
  indent: string;
}

function findMember(object: ObjectExpression, key: string): Expression | undefined {
  // The last of a repeated key is the one that JSON.parse keeps.
  return object.properties
    .filter((member) => member.type === 'Property')
    .findLast((member) => member.key.type === 'Literal' && member.key.value === key)?.value;
}

function appendMember(source: string, object: ObjectExpression, member: string, lead: string, close: string): string {
  const last = object.properties.at(-1);
  if (!last) return `${source.slice(0, object.start)}{${lead}${member}${close}}${source.slice(object.end)}`;
  const beforeLast = source.slice(0, last.start);
  const spacing = beforeLast.slice(beforeLast.trimEnd().length);
  return `${source.slice(0, last.end)},${spacing}${member}${source.slice(last.end)}`;
}

function setScript(source: string, root: ObjectExpression, name: string, command: string, layout: Layout): string {
  const [outer, inner] = [1, 2].map((depth) => layout.newline + layout.indent.repeat(depth)) as [string, string];
  const member = `${JSON.stringify(name)}: ${JSON.stringify(command)}`;
  const scripts = findMember(root, 'scripts');
  if (!scripts) return appendMember(source, root, `"scripts": {${inner}${member}${outer}}`, outer, layout.newline);
  if (scripts.type !== 'ObjectExpression') {
    throw new KitError('plugin', '"scripts" in package.json is not an object.', 'Make it an object, or remove it.');
  }
  const old = findMember(scripts, name);
  if (old) return source.slice(0, old.start) + JSON.stringify(command) + source.slice(old.end);
  return appendMember(source, scripts, member, inner, outer);
}

/** Sets one script in the text of a valid package.json. Every other character stays as it is. */
export function addScript(text: string, name: string, command: string): string {
  // In parentheses, JSON is a JavaScript expression, and the parser gives the position of each member.
  const source = `(${text})`;
  const [statement] = parseSync('package.js', source, { preserveParens: false }).program.body;
  if (statement?.type !== 'ExpressionStatement' || statement.expression.type !== 'ObjectExpression') {
    throw new TypeError('package.json does not hold an object.');
  }
  const [, newline = '', indent = ''] = /(\r?\n)([ \t]*)"/.exec(text) ?? [];
  return setScript(source, statement.expression, name, command, { newline, indent }).slice(1, -1);
}
