// What stands between an expression and the failure it would cause on a host that lacks what it uses.
import type { Node } from 'oxc-parser';
import { holdersOf, referencesOf } from './bindings.ts';
import { walk } from './source-file.ts';
import { callOf, calleeName, type FunctionNode, isCall, isFunction, keyName, memberName, memberOn } from './syntax.ts';
import { resolve, type Value } from './values.ts';

/** How many variables and helper functions a condition is followed through. */
const CONDITION_DEPTH = 3;
/** In characters. Something longer is no feature test, whatever it mentions. */
const LONGEST_HELPER = 1000;

function swallowsErrors(statement: Node, child: Node): boolean {
  if (statement.type !== 'TryStatement' || !statement.handler) return false;
  // Code in the handler is the fallback for something that failed.
  if (child === statement.handler) return true;
  return child === statement.block && statement.handler.body.body.at(-1)?.type !== 'ThrowStatement';
}

function handlesRejection(node: Node): boolean {
  const member = memberOn(node);
  const call = member && callOf(member);
  if (call) return memberName(member) === 'catch' || (memberName(member) === 'then' && call.arguments.length > 1);
  return isCall(node) && calleeName(node) === 'allSettled';
}

/** `attempt(() => …)`, where `attempt` is a local function that catches. */
function isPassedToCatcher(fn: FunctionNode): boolean {
  if (!isCall(fn.parent) || fn.parent.callee === fn) return false;
  const receiver = resolve({ node: fn.parent.callee }).node;
  const position = fn.parent.arguments.findIndex((argument) => argument === fn);
  const parameter = isFunction(receiver) ? receiver.params[position] : undefined;
  return parameter?.type === 'Identifier' && allCallsCaught(referencesOf(parameter), 0);
}

function allCallsCaught(mentions: readonly Node[], depth: number): boolean {
  const calls = mentions.flatMap((mention) => callOf(mention) ?? []);
  return calls.length > 0 && calls.every((node) => isCaught({ node }, depth));
}

/** What surrounds a plugin's whole `apply` contains its failure, and does not make it work. */
export function isApply(fn: FunctionNode): boolean {
  return fn.id?.name === 'apply' || (fn.parent?.type === 'Property' && keyName(fn.parent.key) === 'apply');
}

/** Whether an error thrown here is handled. */
export function isCaught({ node, frame }: Value, depth = CONDITION_DEPTH): boolean {
  for (let child = node; child.parent; child = child.parent) {
    const { parent } = child;
    if (handlesRejection(child) || swallowsErrors(parent, child)) return true;
    if (!isFunction(parent)) continue;
    if (isApply(parent)) return false;
    if (frame?.callee === parent) return isCaught({ node: frame.call, frame: frame.caller }, depth);
    if (depth === 0) return false;
    // An immediately called function, or a callback in a chain of promises.
    const call = isCall(parent.parent) ? parent.parent : undefined;
    if (call && (call.callee === parent || calleeName(call) === 'then')) return isCaught({ node: call, frame }, depth);
    return isPassedToCatcher(parent) || allCallsCaught(holdersOf(parent).flatMap(referencesOf), depth - 1);
  }
  return false;
}

function lastStatement(statement: Node | undefined): Node | undefined {
  return statement?.type === 'BlockStatement' ? lastStatement(statement.body.at(-1)) : statement;
}

/** Whether a statement ends by leaving its function or loop. */
export function leaves(statement: Node | undefined): boolean {
  return /^(Return|Throw|Continue|Break)Statement$/.test(lastStatement(statement)?.type ?? '');
}

/** The tests that decide whether a node's parent reaches it. */
function testsBefore(child: Node, parent: Node): Node[] {
  switch (parent.type) {
    case 'IfStatement':
    case 'ConditionalExpression':
      return child === parent.test ? [] : [parent.test];
    case 'LogicalExpression':
      return child === parent.right ? [parent.left] : [];
    case 'SwitchStatement':
      return child === parent.discriminant ? [] : [parent.discriminant];
    case 'BlockStatement':
      return parent.body.flatMap((earlier) =>
        earlier.start < child.start && earlier.type === 'IfStatement' && leaves(earlier.consequent) ? earlier.test : [],
      );
    default:
      return [];
  }
}

/** Every test that must go one way for this expression to run, up through the calls that led to it. */
function conditionsOf({ node, frame }: Value): Value[] {
  const conditions: Value[] = [];
  for (let child = node; child.parent; child = child.parent) {
    for (const test of testsBefore(child, child.parent)) conditions.push({ node: test, frame });
  }
  if (!frame || isApply(frame.callee)) return conditions;
  return [...conditions, ...conditionsOf({ node: frame.call, frame: frame.caller })];
}

/** Whether the expression runs only in some cases. A test that throws otherwise is validation, and passes in practice. */
export function mayBeSkipped(value: Value): boolean {
  return conditionsOf(value).some(
    ({ node: { parent } }) =>
      parent?.type !== 'IfStatement' || lastStatement(parent.consequent)?.type !== 'ThrowStatement',
  );
}

/** Whether a test names one of these, itself or through the variables and small helpers that it reads. */
function mentions(test: Value, names: readonly string[]): boolean {
  const pending = [{ ...test, depth: CONDITION_DEPTH }];
  const seen = new Set([test.node]);
  let found = false;
  for (const { node: root, frame, depth } of pending) {
    walk(root, (node) => {
      found ||= names.includes(keyName(node) ?? '');
      if (found || depth === 0 || node.type !== 'Identifier' || memberName(node.parent) === node.name) return;
      const definition = resolve({ node, frame });
      if (seen.has(definition.node) || definition.node.end - definition.node.start > LONGEST_HELPER) return;
      seen.add(definition.node);
      pending.push({ node: definition.node, frame: definition.frame, depth: depth - 1 });
    });
  }
  return found;
}

/** Whether the expression is only looked at, to see if it is there: `typeof a.b`, `a.b?.()`, `a.b ?? c`, `if (a.b)`. */
function isTest(node: Node, depth = CONDITION_DEPTH): boolean {
  const { parent } = node;
  switch (parent?.type) {
    case 'ChainExpression':
      return isTest(parent, depth);
    case 'UnaryExpression':
      return parent.operator === 'typeof' || parent.operator === '!';
    case 'BinaryExpression':
      return /^[!=]==?$/.test(parent.operator);
    case 'LogicalExpression':
      return parent.left === node || isTest(parent, depth);
    case 'IfStatement':
    case 'ConditionalExpression':
      return parent.test === node;
    case 'MemberExpression':
      return parent.optional && parent.object === node;
    case 'CallExpression':
      return parent.callee === node ? parent.optional : /^(isArray|Boolean)$/.test(calleeName(parent) ?? '');
    case 'VariableDeclarator':
      return holdersOf(node)
        .flatMap(referencesOf)
        .some((mention) => depth > 0 && mention.parent !== parent && isTest(mention, depth - 1));
    case 'Property':
      return (
        parent.value.type === 'Identifier' &&
        node === parent.key &&
        referencesOf(parent.value).some((mention) => depth > 0 && isTest(mention, depth - 1))
      );
    default:
      return false;
  }
}

/** Whether the expression runs only after a test that names one of these features. */
export function isBehindTestOf(value: Value, features: readonly string[]): boolean {
  return conditionsOf(value).some((test) => mentions(test, features));
}

/** Whether the code copes with a host on which this member is missing. */
export function isProbed(value: Value, features: readonly string[]): boolean {
  return isTest(value.node) || isCaught(value) || isBehindTestOf(value, features);
}
