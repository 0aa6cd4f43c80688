// What an expression stands for, as far as the text alone can tell. Anything else stays unknown, and is no finding.
import type { Node, Program } from 'oxc-parser';
import { assignmentsTo, bindingOf, declaredBy, globalReferences, referencesOf } from './bindings.ts';
import { exportsMembers, getterTable, mentionsOf, replacedExports, returnedBy, withAliases } from './mentions.ts';
import { fileOf, type Identifier, type NodeOf, type SourceFile } from './source-file.ts';
import {
  assignedTo,
  type Call,
  calleeName,
  type ClassNode,
  type FunctionNode,
  isCall,
  isClass,
  isFunction,
  keyName,
  literalText,
  memberName,
  memberOn,
} from './syntax.ts';

/** The call through which a function was entered, which gives its parameters their values. */
export interface Frame {
  callee: FunctionNode;
  call: Call;
  caller?: Frame;
}

/** An expression, with the calls that led to it. */
export interface Value {
  node: Node;
  frame?: Frame;
}

/** The members of an object, class, function or module. */
export interface Shape {
  members: Map<string, Value>;
  /** It may have members that cannot be seen. */
  open: boolean;
}

const MAX_STEPS = 40;
const TRANSPARENT_CALLS = new Set(['freeze', 'seal', 'defineProperty', 'assign', '__name']);
/** Calls into the host, which leave their first argument as it is. */
const READING_CALLS = new Set(['register', 'plugin', 'inject']);
const IMPORT_SPECIFIERS = new Set<Node['type']>([
  'ImportSpecifier',
  'ImportDefaultSpecifier',
  'ImportNamespaceSpecifier',
]);

/** Definitions may be circular, and are followed from inside one another. */
const resolving = new Set<Node>();
const shapes = new WeakMap<Node, Shape>();

function only<Item>(items: readonly Item[]): Item | undefined {
  return items.length === 1 ? items[0] : undefined;
}

function importedValue(specifier: Node): Value | undefined {
  const source = specifier.parent?.type === 'ImportDeclaration' ? specifier.parent.source.value : '';
  const target = fileOf(specifier).link(source);
  if (!target) return undefined;
  if (specifier.type === 'ImportSpecifier') return memberOf({ node: target.program }, keyName(specifier.imported));
  const isWhole = specifier.type === 'ImportNamespaceSpecifier' || !target.hasModuleSyntax;
  return isWhole ? moduleValue(target) : memberOf({ node: target.program }, 'default');
}

/** The value that a declaration, parameter or part of a pattern starts with. */
function initialValue(target: Node, frame: Frame | undefined): Value | undefined {
  const { parent } = target;
  if (!parent) return undefined;
  if (IMPORT_SPECIFIERS.has(parent.type)) return importedValue(parent);
  if ((isFunction(parent) || isClass(parent)) && parent.id === target) return { node: parent, frame };
  if (parent.type === 'VariableDeclarator') return parent.init ? { node: parent.init, frame } : undefined;
  if (parent.type === 'AssignmentPattern') return initialValue(parent, frame);
  if (parent.type === 'Property' && parent.parent) {
    const whole = initialValue(parent.parent, frame);
    const usesDefault = target.type === 'AssignmentPattern' && whole && !shapeOf(whole).open;
    const fallback = usesDefault ? { node: target.right, frame } : undefined;
    return memberOf(whole, keyName(parent.key, parent.computed)) ?? fallback;
  }
  if (!isFunction(parent)) return undefined;
  let entered = frame;
  while (entered && entered.callee !== parent) entered = entered.caller;
  const argument = entered?.call.arguments[parent.params.findIndex((parameter) => parameter === target)];
  return argument && { node: argument, frame: entered?.caller };
}

function variableValue(variable: Identifier, frame: Frame | undefined): Value | undefined {
  const binding = bindingOf(variable);
  if (!binding) return undefined;
  const { declaration } = binding;
  const assigned = assignmentsTo(binding);
  if (assigned.length === 0) return initialValue(declaration, frame);
  const startsEmpty = declaration.parent?.type === 'VariableDeclarator' && !declaration.parent.init;
  const node = startsEmpty ? only(assigned) : undefined;
  return node && { node, frame };
}

function callValue(call: Call, frame: Frame | undefined): Value | undefined {
  const [first] = call.arguments;
  const name = calleeName(call) ?? '';
  const required = name === 'require' ? fileOf(call).link(literalText(first) ?? '') : undefined;
  if (required) return moduleValue(required);
  // A bundler's `__toCommonJS(exports)`, under whatever name the minifier gave it.
  const wrapsExports = first?.type === 'Identifier' && referencesOf(first).some((use) => getterTable(use));
  if (first && (TRANSPARENT_CALLS.has(name) || wrapsExports)) return { node: first, frame };
  const callee = resolve({ node: call.callee, frame }).node;
  if (!isFunction(callee) || callee.async) return undefined;
  const node = only(returnedBy(callee));
  return node && { node, frame: { callee, call, caller: frame } };
}

/** `options.name ?? fallback`, where it can be told whether the options have that member. */
function defaultedValue({ left, right }: NodeOf<'LogicalExpression'>, frame: Frame | undefined): Value | undefined {
  const name = memberName(left);
  if (left.type !== 'MemberExpression' || name === undefined) return undefined;
  const { members, open } = shapeOf({ node: left.object, frame });
  const given = members.get(name);
  if (given) return /^(Array|Object)Expression$/.test(resolve(given).node.type) ? given : undefined;
  return open ? undefined : { node: right, frame };
}

function step({ node, frame }: Value): Value | undefined {
  switch (node.type) {
    case 'Identifier':
      return variableValue(node, frame);
    case 'MemberExpression':
      return memberOf({ node: node.object, frame }, memberName(node) ?? textOf({ node: node.property, frame }));
    case 'CallExpression':
      return callValue(node, frame);
    case 'SequenceExpression':
      return { node: node.expressions.at(-1) ?? node, frame };
    case 'AssignmentExpression':
      return node.operator === '=' ? { node: node.right, frame } : undefined;
    case 'LogicalExpression':
      return node.operator === '&&' ? undefined : defaultedValue(node, frame);
    case 'ChainExpression':
      return { node: node.expression, frame };
    default:
      return undefined;
  }
}

/** Follows variables, members, imports and calls to the furthest expression that can be found. */
export function resolve(value: Value): Value {
  if (resolving.has(value.node) || resolving.size > MAX_STEPS) return value;
  resolving.add(value.node);
  try {
    const next = step(value);
    return next ? resolve(next) : value;
  } finally {
    resolving.delete(value.node);
  }
}

export function textOf(value: Value | undefined): string | undefined {
  return value && literalText(resolve(value).node);
}

export function memberOf(value: Value | undefined, name: string | undefined): Value | undefined {
  return value && name !== undefined ? shapeOf(value).members.get(name) : undefined;
}

/** What importing or requiring a file gives: its namespace, or what it assigns to `module.exports`. */
export function moduleValue(file: SourceFile): Value {
  const modules = file.hasModuleSyntax ? [] : globalReferences(file.program, 'module');
  return { node: replacedExports(modules) ?? file.program };
}

/** What a CommonJS-style factory returns, when that is `module.exports` of a local `module`. */
export function factoryValue(factory: FunctionNode): Value | undefined {
  let node = only(returnedBy(factory));
  if (node?.type === 'SequenceExpression') node = node.expressions.at(-1);
  if (node?.type !== 'MemberExpression' || node.object.type !== 'Identifier') return node && { node };
  return { node: replacedExports(referencesOf(node.object)) ?? node };
}

function merge(shape: Shape, other: Shape): void {
  for (const [name, value] of other.members) shape.members.set(name, value);
  shape.open ||= other.open;
}

function getterValue(getter: Value): Value {
  const node = isFunction(getter.node) ? only(returnedBy(getter.node)) : undefined;
  return node ? { ...getter, node } : getter;
}

/** A key's text. In a field helper that a minifier has inlined, it is converted first: `(key = convert(key)) in target`. */
function definedKey(key: Node | undefined): string | undefined {
  const binding = key?.type === 'Identifier' ? bindingOf(key) : undefined;
  const conversion = binding && only(assignmentsTo(binding));
  const test = conversion?.parent?.parent;
  const isConverted = binding && isCall(conversion) && test?.type === 'BinaryExpression' && test.operator === 'in';
  return textOf(isConverted ? initialValue(binding.declaration, undefined) : key && { node: key });
}

/** Adds what a call such as `Object.assign(target, …)` or `__publicField(target, 'name', …)` gives its target. */
function addDefinedMembers(shape: Shape, target: Node, call: Call): void {
  const table = getterTable(target);
  const [, key, definition] = call.arguments;
  const name = definedKey(key);
  if (table) {
    for (const [member, getter] of shapeOf({ node: table }).members) shape.members.set(member, getterValue(getter));
  } else if (calleeName(call) === 'assign') {
    for (const node of call.arguments.slice(1)) merge(shape, shapeOf({ node }));
  } else if (name !== undefined && definition) {
    const getter = memberOf({ node: definition }, 'get');
    const described = getter ? getterValue(getter) : memberOf({ node: definition }, 'value');
    shape.members.set(name, described ?? { node: definition });
  } else if (key && memberName(key) !== 'toStringTag' && !READING_CALLS.has(calleeName(call) ?? '')) {
    shape.open = true;
  }
}

/** Adds the members that are set on an object after it is made. */
function addLaterMembers(shape: Shape, mentions: readonly Node[]): void {
  for (const mention of mentions) {
    const member = memberOn(mention);
    const node = member && assignedTo(member);
    const name = memberName(member) ?? (node && definedKey(member.property));
    const call = mention.parent;
    if (node && name !== undefined) shape.members.set(name, { node });
    else if (node) shape.open = true;
    else if (isCall(call) && call.arguments[0] === mention) addDefinedMembers(shape, mention, call);
    // `__exportStar(require('./other'), exports)` and its like.
    else if (isCall(call) && call.arguments[1] === mention && isCall(call.arguments[0])) shape.open = true;
  }
}

function addModuleMembers(shape: Shape, program: Program): void {
  const file = fileOf(program);
  shape.open = file.syntaxError !== undefined;
  if (!file.hasModuleSyntax) {
    const modules = globalReferences(program, 'module');
    const replaced = replacedExports(modules);
    if (replaced) merge(shape, shapeOf({ node: replaced }));
    addLaterMembers(shape, withAliases([...exportsMembers(modules), ...globalReferences(program, 'exports')]));
  }
  for (const statement of program.body) {
    if (statement.type === 'ExportDefaultDeclaration') shape.members.set('default', { node: statement.declaration });
    if (statement.type !== 'ExportNamedDeclaration' && statement.type !== 'ExportAllDeclaration') continue;
    const source = statement.source && file.link(statement.source.value);
    const from = source ? shapeOf({ node: source.program }) : { members: new Map<string, Value>(), open: true };
    if (statement.type === 'ExportNamedDeclaration') {
      for (const node of declaredBy(statement)) shape.members.set(node.name, { node });
      for (const specifier of statement.specifiers) {
        const value = statement.source ? from.members.get(keyName(specifier.local) ?? '') : { node: specifier.local };
        shape.members.set(keyName(specifier.exported) ?? '', value ?? { node: specifier });
      }
    } else if (statement.exported) {
      shape.members.set(keyName(statement.exported) ?? '', { node: source?.program ?? statement });
    } else {
      for (const [name, value] of from.members) {
        if (name !== 'default' && !shape.members.has(name)) shape.members.set(name, value);
      }
      shape.open ||= from.open;
    }
  }
}

/** Whether a class extends Cordis's own `Service`, which injects nothing. */
export function extendsService({ superClass }: ClassNode): boolean {
  const base = superClass && resolve({ node: superClass }).node;
  const specifier = base?.type === 'Identifier' ? bindingOf(base)?.declaration.parent : undefined;
  return (specifier?.type === 'ImportSpecifier' ? keyName(specifier.imported) : memberName(base)) === 'Service';
}

function addStaticMembers(shape: Shape, node: ClassNode): void {
  if (node.superClass && !extendsService(node)) merge(shape, shapeOf({ node: node.superClass }));
  for (const element of node.body.body) {
    if (element.type === 'StaticBlock') {
      const expressions = element.body.flatMap((part) => (part.type === 'ExpressionStatement' ? part.expression : []));
      const targets = expressions.flatMap((part) => (part.type === 'AssignmentExpression' ? part.left : []));
      const owners = targets.flatMap((part) => (part.type === 'MemberExpression' ? part.object : []));
      addLaterMembers(shape, owners);
      // A compiled decorator, such as `@Inject`, works from here.
      shape.open ||= owners.length < element.body.length;
    } else if ('key' in element && element.static && element.value) {
      const value = { node: element.value };
      const isGetter = 'kind' in element && element.kind === 'get';
      shape.members.set(keyName(element.key, element.computed) ?? '', isGetter ? getterValue(value) : value);
    }
  }
}

function addLiteralMembers(shape: Shape, node: NodeOf<'ObjectExpression'>, frame: Frame | undefined): void {
  for (const property of node.properties) {
    if (property.type === 'SpreadElement') {
      merge(shape, shapeOf({ node: property.argument, frame }));
      continue;
    }
    const name = keyName(property.key, property.computed) ?? textOf({ node: property.key, frame });
    const value = { node: property.value, frame };
    if (name === undefined) shape.open = true;
    else shape.members.set(name, property.kind === 'get' ? getterValue(value) : value);
  }
}

export function shapeOf(value: Value): Shape {
  const { node, frame } = resolve(value);
  const known = frame && node.type === 'ObjectExpression' && !resolving.has(node) ? undefined : shapes.get(node);
  if (known) return known;
  // One that is met again while it is being read, or at the end of a very long chain, may hold anything.
  const unknown: Shape = { members: new Map(), open: true };
  if (resolving.size > MAX_STEPS) return unknown;
  shapes.set(node, unknown);
  const shape: Shape = { members: new Map(), open: false };
  resolving.add(node);
  if (node.type === 'Program') addModuleMembers(shape, node);
  else if (node.type === 'ObjectExpression') addLiteralMembers(shape, node, frame);
  else if (isClass(node)) addStaticMembers(shape, node);
  else shape.open = !isFunction(node);
  if (node.type === 'ObjectExpression' || isClass(node) || isFunction(node)) addLaterMembers(shape, mentionsOf(node));
  resolving.delete(node);
  // What a literal holds inside a call depends on that call.
  if (frame) shapes.delete(node);
  else shapes.set(node, shape);
  return shape;
}

/** The items of an array, and whether there may be more. */
export function itemsOf(value: Value): { items: Value[]; open: boolean } | undefined {
  const { node, frame } = resolve(value);
  if (node.type !== 'ArrayExpression' || resolving.has(node) || resolving.size > MAX_STEPS) return undefined;
  resolving.add(node);
  const parts = node.elements.map((element) => {
    if (element?.type !== 'SpreadElement') return { items: element ? [{ node: element, frame }] : [], open: false };
    return itemsOf({ node: element.argument, frame }) ?? { items: [], open: true };
  });
  resolving.delete(node);
  const grows = mentionsOf(node).some((mention) => /^(push|unshift|splice)$/.test(memberName(memberOn(mention)) ?? ''));
  return { items: parts.flatMap(({ items }) => items), open: grows || parts.some(({ open }) => open) };
}
