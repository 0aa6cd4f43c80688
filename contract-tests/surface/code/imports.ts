// Every module that a file asks for, and the names it takes from each.
import type { Node } from 'oxc-parser';
import { bindingOf, globalReferences, holdersOf, referencesOf } from './bindings.ts';
import type { Identifier, SourceFile } from './source-file.ts';
import { callOf, calleeName, isCall, isFunction, keyName, memberName, memberOn } from './syntax.ts';
import { textOf } from './values.ts';

export interface ImportedName {
  name: string;
  node: Node;
  /** Named in an `import` or `export` statement, so that the whole module fails to link without it. */
  linked: boolean;
}

export interface ModuleRequest {
  specifier: string;
  form: 'statement' | 'import()' | 'require';
  node: Node;
  names: ImportedName[];
  /** Made with the `require` that only CommonJS has. */
  needsCommonJs?: boolean;
}

function patternNames(pattern: Node | undefined): ImportedName[] {
  if (pattern?.type === 'Identifier') return referencesOf(pattern).flatMap(memberRead);
  if (pattern?.type !== 'ObjectPattern') return [];
  return pattern.properties.flatMap((part) => {
    if (part.type !== 'Property' || part.value.type === 'AssignmentPattern') return [];
    const name = keyName(part.key, part.computed);
    return name === undefined ? [] : { name, node: part.key, linked: false };
  });
}

function memberRead(namespace: Node): ImportedName[] {
  const node = memberOn(namespace);
  const name = memberName(node);
  if (node && name !== undefined) return [{ name, node, linked: false }];
  const { parent } = namespace;
  const isUnpacked = parent?.type === 'VariableDeclarator' && parent.id.type === 'ObjectPattern';
  return isUnpacked ? patternNames(parent.id) : [];
}

/** The members read from an expression whose value is a module. */
function namesReadFrom(module: Node): ImportedName[] {
  const { parent } = module;
  // A bundler's `__toESM(require('…'), 1)`.
  if (isCall(parent) && parent.arguments[0] === module) return namesReadFrom(parent);
  return [...memberRead(module), ...holdersOf(module).flatMap(patternNames)];
}

function namesAwaitedFrom(promise: Node): ImportedName[] {
  if (promise.parent?.type === 'AwaitExpression') return namesReadFrom(promise.parent);
  const member = memberOn(promise);
  const callback = member && memberName(member) === 'then' ? callOf(member)?.arguments[0] : undefined;
  return isFunction(callback) ? patternNames(callback.params[0]) : [];
}

function statementNames(statement: Node): ImportedName[] {
  if (statement.type === 'ExportNamedDeclaration') {
    return statement.specifiers.map((node) => ({ name: keyName(node.local) ?? '', node, linked: true }));
  }
  if (statement.type !== 'ImportDeclaration') return [];
  return statement.specifiers.flatMap((node) => {
    if (node.type === 'ImportNamespaceSpecifier') return patternNames(node.local);
    return { name: node.type === 'ImportSpecifier' ? (keyName(node.imported) ?? '') : 'default', node, linked: true };
  });
}

/** The calls made through these mentions of a `require` function. */
export function requireCalls(requireFunctions: readonly Node[]): ModuleRequest[] {
  return requireFunctions.flatMap((mention) => {
    const node = callOf(mention);
    const specifier = node?.arguments[0] && textOf({ node: node.arguments[0] });
    return node && specifier ? { specifier, form: 'require' as const, node, names: namesReadFrom(node) } : [];
  });
}

function isCreateRequire(variable: Identifier): boolean {
  const specifier = bindingOf(variable)?.declaration.parent;
  return specifier?.type === 'ImportSpecifier' && keyName(specifier.imported) === 'createRequire';
}

/** Mentions of what `createRequire(import.meta.url)` returns. One made for another place resolves from there. */
function createdRequires(file: SourceFile): Node[] {
  const anchors = (file.words.get('url') ?? []).flatMap(({ parent }) =>
    parent?.type === 'MemberExpression' && parent.object.type === 'MetaProperty' ? parent : [],
  );
  return anchors.flatMap(({ parent: call }) => {
    if (!isCall(call)) return [];
    const creates =
      call.callee.type === 'Identifier' ? isCreateRequire(call.callee) : calleeName(call) === 'createRequire';
    return creates ? [call, ...holdersOf(call).flatMap(referencesOf)] : [];
  });
}

/** Mentions of the `__require` with which a bundler wraps `require` in an ES module, under any name. */
function wrappedRequires(requires: readonly Node[]): Node[] {
  const wrappers = requires.flatMap(({ parent }) => {
    if (parent?.type !== 'UnaryExpression') return [];
    const choice = parent.parent?.parent;
    const wrapping = choice?.type === 'ConditionalExpression' && isFunction(choice.parent) && callOf(choice.parent);
    return wrapping ? holdersOf(wrapping) : [];
  });
  return wrappers.flatMap(referencesOf);
}

export function moduleRequests(file: SourceFile): ModuleRequest[] {
  const statements = file.program.body.flatMap((node): ModuleRequest[] =>
    'source' in node && node.source
      ? [{ specifier: node.source.value, form: 'statement', node, names: statementNames(node) }]
      : [],
  );
  const dynamic = (file.words.get('import') ?? []).flatMap((node): ModuleRequest[] => {
    const specifier = node.type === 'ImportExpression' ? textOf({ node: node.source }) : undefined;
    return specifier ? [{ specifier, form: 'import()', node, names: namesAwaitedFrom(node) }] : [];
  });
  const callsThrough = (requires: Node[]): ModuleRequest[] => requireCalls([...requires, ...wrappedRequires(requires)]);
  const global = callsThrough(globalReferences(file.program, 'require'));
  const created = callsThrough(createdRequires(file));
  return [...statements, ...dynamic, ...created, ...global.map((request) => ({ ...request, needsCommonJs: true }))];
}
