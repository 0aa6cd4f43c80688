// Which declaration a variable refers to. Scopes are read on demand, so bundled libraries cost nothing here.
import type { Node } from 'oxc-parser';
import { fileOf, type Identifier } from './source-file.ts';
import { assignedTo, isClass, isFunction, within } from './syntax.ts';

export interface Binding {
  declaration: Identifier;
  scope: Node;
  references?: readonly Identifier[];
  assigned?: readonly Node[];
}

const scopes = new WeakMap<Node, Map<string, Binding>>();

function patternVariables(pattern: Node | null | undefined): Identifier[] {
  switch (pattern?.type) {
    case 'Identifier':
      return [pattern];
    case 'ObjectPattern':
      return pattern.properties.flatMap((part) => patternVariables(part.type === 'Property' ? part.value : part));
    case 'ArrayPattern':
      return pattern.elements.flatMap(patternVariables);
    case 'AssignmentPattern':
      return patternVariables(pattern.left);
    case 'RestElement':
      return patternVariables(pattern.argument);
    default:
      return [];
  }
}

/** What one statement declares. */
export function declaredBy(statement: Node | null | undefined): Identifier[] {
  switch (statement?.type) {
    case 'VariableDeclaration':
      return statement.declarations.flatMap(({ id }) => patternVariables(id));
    case 'FunctionDeclaration':
    case 'ClassDeclaration':
      return patternVariables(statement.id);
    case 'ImportDeclaration':
      return statement.specifiers.map(({ local }) => local);
    case 'ExportNamedDeclaration':
    case 'ExportDefaultDeclaration':
      return declaredBy(statement.declaration);
    default:
      return [];
  }
}

const NESTED_STATEMENTS = 'body consequent alternate block handler finalizer cases init left'.split(' ');

/** The `var` declarations anywhere in a function's statements. */
function hoisted(root: Node): Identifier[] {
  const found: Identifier[][] = [];
  const pending = [root];
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (node.type === 'VariableDeclaration' && node.kind === 'var') found.push(declaredBy(node));
    if (!/Statement$|^(Program|StaticBlock|CatchClause|SwitchCase)$/.test(node.type)) continue;
    for (const key of NESTED_STATEMENTS) {
      const children = [Reflect.get(node, key) as Node | Node[] | null | undefined].flat();
      for (const child of children) if (child) pending.push(child);
    }
  }
  return found.flat();
}

function lexical(statements: readonly (Node | null)[]): Identifier[] {
  return statements.filter((node) => node?.type !== 'VariableDeclaration' || node.kind !== 'var').flatMap(declaredBy);
}

/** Later entries shadow earlier ones. Undefined for a node that opens no scope. */
function declarationsOf(node: Node): Identifier[] | undefined {
  if (isFunction(node)) {
    const ownName = node.type === 'FunctionExpression' ? patternVariables(node.id) : [];
    return [...ownName, ...(node.body ? hoisted(node.body) : []), ...node.params.flatMap(patternVariables)];
  }
  if (isClass(node)) return node.type === 'ClassExpression' ? patternVariables(node.id) : undefined;
  switch (node.type) {
    case 'Program':
    case 'StaticBlock':
      return [...hoisted(node), ...lexical(node.body)];
    case 'BlockStatement':
      return lexical(node.body);
    case 'SwitchStatement':
      return lexical(node.cases.flatMap(({ consequent }) => consequent));
    case 'ForStatement':
      return lexical([node.init]);
    case 'ForInStatement':
    case 'ForOfStatement':
      return lexical([node.left]);
    case 'CatchClause':
      return patternVariables(node.param);
    default:
      return undefined;
  }
}

function scopeOf(node: Node): Map<string, Binding> | undefined {
  let scope = scopes.get(node);
  if (scope) return scope;
  const declarations = declarationsOf(node);
  if (!declarations) return undefined;
  scope = new Map(declarations.map((declaration) => [declaration.name, { declaration, scope: node }]));
  scopes.set(node, scope);
  return scope;
}

/** Undefined for a global, such as `require` in CommonJS. */
export function bindingOf(variable: Identifier): Binding | undefined {
  for (let node: Node | null | undefined = variable.parent; node; node = node.parent) {
    const binding = scopeOf(node)?.get(variable.name);
    if (binding) return binding;
  }
  return undefined;
}

/** Every mention of a variable, its declaration included. */
export function referencesOf(variable: Identifier): readonly Identifier[] {
  const binding = bindingOf(variable);
  if (!binding) return [];
  binding.references ??= within(fileOf(variable).variables.get(variable.name), binding.scope).filter(
    (candidate) => bindingOf(candidate) === binding,
  );
  return binding.references;
}

/** The values that a variable is given after its declaration. */
export function assignmentsTo(binding: Binding): readonly Node[] {
  binding.assigned ??= referencesOf(binding.declaration).flatMap((reference) => assignedTo(reference) ?? []);
  return binding.assigned;
}

function isEmpty(node: Node | null): boolean {
  if (node?.type === 'Literal') return node.value === null;
  if (node?.type === 'UnaryExpression') return node.operator === 'void';
  return node === null || (node.type === 'Identifier' && node.name === 'undefined');
}

/** Whether a variable gets a value in at most one place, apart from being emptied. */
export function holdsOneValue(variable: Identifier): boolean {
  const binding = bindingOf(variable);
  if (!binding) return false;
  const { parent } = binding.declaration;
  const startsEmpty = parent?.type === 'VariableDeclarator' && isEmpty(parent.init);
  return assignmentsTo(binding).filter((value) => !isEmpty(value)).length <= (startsEmpty ? 1 : 0);
}

/** Every mention of a global in the file of a node. */
export function globalReferences(node: Node, name: string): Identifier[] {
  return (fileOf(node).variables.get(name) ?? []).filter((variable) => !bindingOf(variable));
}

/** The variables that hold a function, class or object from where it is made. */
export function holdersOf(node: Node): Identifier[] {
  const holders = isFunction(node) || isClass(node) ? patternVariables(node.id) : [];
  let { parent } = node;
  for (; parent?.type === 'AssignmentExpression'; parent = parent.parent) {
    if (parent.left.type === 'Identifier') holders.push(parent.left);
  }
  if (parent?.type === 'VariableDeclarator' && parent.id.type === 'Identifier') holders.push(parent.id);
  return holders;
}
