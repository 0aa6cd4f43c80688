// Questions about one node and its neighbours, with no variable followed.
import type { Node } from 'oxc-parser';
import type { NodeOf } from './source-file.ts';

export type FunctionNode = Extract<Node, { params: unknown; async: boolean }>;
export type ClassNode = Extract<Node, { superClass: unknown }>;
export type Call = NodeOf<'CallExpression' | 'NewExpression'>;
export type Member = NodeOf<'MemberExpression'>;

export function isFunction(node: Node | null | undefined): node is FunctionNode {
  const type = node?.type;
  return type === 'FunctionDeclaration' || type === 'FunctionExpression' || type === 'ArrowFunctionExpression';
}

export function isClass(node: Node | null | undefined): node is ClassNode {
  return node?.type === 'ClassDeclaration' || node?.type === 'ClassExpression';
}

export function isCall(node: Node | null | undefined): node is Call {
  return node?.type === 'CallExpression' || node?.type === 'NewExpression';
}

export function enclosing<Found extends Node>(node: Node, matches: (node: Node) => node is Found): Found | undefined {
  for (let ancestor = node.parent; ancestor; ancestor = ancestor.parent) {
    if (matches(ancestor)) return ancestor;
  }
  return undefined;
}

export function literalText(node: Node | null | undefined): string | undefined {
  if (node?.type === 'Literal') return typeof node.value === 'string' ? node.value : undefined;
  if (node?.type !== 'TemplateLiteral' || node.expressions.length > 0) return undefined;
  return node.quasis[0]?.value.cooked ?? undefined;
}

/** The name that a key spells, in `a.name`, `a['name']`, `{ name: 1 }` or `import { name }`. */
export function keyName(key: Node, computed = false): string | undefined {
  if (key.type === 'PrivateIdentifier') return `#${key.name}`;
  return key.type === 'Identifier' && !computed ? key.name : literalText(key);
}

export function memberName(node: Node | null | undefined): string | undefined {
  return node?.type === 'MemberExpression' ? keyName(node.property, node.computed) : undefined;
}

/** The member expression that reads from this node. */
export function memberOn(node: Node): Member | undefined {
  const { parent } = node;
  return parent?.type === 'MemberExpression' && parent.object === node ? parent : undefined;
}

/** The call that calls this node. */
export function callOf(node: Node): Call | undefined {
  const { parent } = node;
  // Compilers write `(0, module.name)(…)` to call a member without `this`.
  if (parent?.type === 'SequenceExpression' && parent.expressions.at(-1) === node) return callOf(parent);
  return isCall(parent) && parent.callee === node ? parent : undefined;
}

/** The value that a plain assignment gives this node. */
export function assignedTo(node: Node): Node | undefined {
  const { parent } = node;
  return parent?.type === 'AssignmentExpression' && parent.left === node ? parent.right : undefined;
}

/** The last name of a callee: `freeze` for `Object.freeze(…)`. */
export function calleeName({ callee }: Call): string | undefined {
  return callee.type === 'Identifier' ? callee.name : memberName(callee);
}

/** How many items of a sorted list come before the first for which a test fails. */
export function countWhile<Item>(items: readonly Item[], test: (item: Item) => boolean): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (test(items[middle] as Item)) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The nodes of an index that lie inside another node. */
export function within<Item extends Node>(nodes: readonly Item[] | undefined, container: Node): readonly Item[] {
  if (!nodes || container.type === 'Program') return nodes ?? [];
  const before = (offset: number): number => countWhile(nodes, ({ start }) => start < offset);
  return nodes.slice(before(container.start), before(container.end));
}
