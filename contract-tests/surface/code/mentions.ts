// The places that make and change a value, found without following any other value.
import type { Node } from 'oxc-parser';
import { holdersOf, referencesOf } from './bindings.ts';
import { fileOf, type Identifier, type NodeOf } from './source-file.ts';
import {
  assignedTo,
  enclosing,
  type FunctionNode,
  isCall,
  isFunction,
  keyName,
  memberName,
  memberOn,
  within,
} from './syntax.ts';

export function returnedBy(fn: FunctionNode): Node[] {
  if (fn.body && fn.body.type !== 'BlockStatement') return [fn.body];
  return within(fileOf(fn).words.get('return'), fn).flatMap((node) =>
    node.type === 'ReturnStatement' && node.argument && enclosing(node, isFunction) === fn ? [node.argument] : [],
  );
}

export function exportsMembers(modules: readonly Identifier[]): Node[] {
  return modules.flatMap((module) => memberOn(module) ?? []).filter((member) => memberName(member) === 'exports');
}

export function replacedExports(modules: readonly Identifier[]): Node | undefined {
  const assigned = exportsMembers(modules).flatMap((member) => assignedTo(member) ?? []);
  // esbuild lists the exports for Node's lexer in dead code: `0 && (module.exports = {…})`.
  return assigned.findLast((node) => node.parent?.parent?.type !== 'LogicalExpression');
}

/** The `{ name: () => value }` of a bundler's `__export(target, {…})`. */
export function getterTable(target: Node): NodeOf<'ObjectExpression'> | undefined {
  const call = target.parent;
  const table = isCall(call) && call.arguments[0] === target ? call.arguments[1] : undefined;
  if (table?.type !== 'ObjectExpression' || table.properties.length === 0) return undefined;
  const isGetter = (node: Node): boolean =>
    node.type === 'Property' && node.value.type === 'ArrowFunctionExpression' && node.value.body.type === 'Identifier';
  return table.properties.every(isGetter) ? table : undefined;
}

export function withAliases(mentions: readonly Node[]): Node[] {
  return mentions.flatMap((mention) => [mention, ...holdersOf(mention).flatMap(referencesOf)]);
}

/** Where an object is mentioned: through its variables, and as the `exports` of a local `module`. */
export function mentionsOf(node: Node): Node[] {
  const mentions: Node[] = [node, ...holdersOf(node).flatMap(referencesOf)];
  const owner = node.parent?.type === 'Property' && keyName(node.parent.key) === 'exports' && node.parent.parent;
  return owner ? [...mentions, ...withAliases(exportsMembers(holdersOf(owner).flatMap(referencesOf)))] : mentions;
}
