import { type Node, type ParserOptions, type Program, parseSync, rawTransferSupported, visitorKeys } from 'oxc-parser';
import { overflowsParser } from './parser-limit.ts';

export type NodeOf<Type extends Node['type']> = Extract<Node, { type: Type }>;
export type Identifier = NodeOf<'Identifier'>;

/** A script, parsed once and walked once. Every node has its `parent`. */
export interface SourceFile {
  path: string;
  text: string;
  program: Program;
  /** Whether it holds `import` or `export` statements, or `import.meta`. */
  hasModuleSyntax: boolean;
  /** Why it does not parse. The program is then empty or partial. */
  syntaxError?: { message: string; offset: number };
  /** Variables by name: declarations and references alike. */
  variables: Map<string, Identifier[]>;
  /** Property names and short strings by their text; `super`, `import` and `return` by their keyword. */
  words: Map<string, Node[]>;
  /** The file that a specifier in this file names, if it is one that can be read. */
  link(specifier: string): SourceFile | undefined;
}

const LONGEST_WORD = 80;
/** Reading the tree straight from native memory takes a moment to set up, and is then over twice as fast. */
const RAW_TRANSFER_FROM_LENGTH = 100_000;
const KEYWORDS: Partial<Record<Node['type'], string>> = {
  Super: 'super',
  ImportExpression: 'import',
  ReturnStatement: 'return',
};

const filesByProgram = new WeakMap<Node, SourceFile>();

export function fileOf(node: Node): SourceFile {
  let root = node;
  while (root.parent) root = root.parent;
  const file = filesByProgram.get(root);
  if (!file) throw new Error('This node did not come from parseSource.');
  return file;
}

function append<Value>(index: Map<string, Value[]>, key: string, value: Value): void {
  const values = index.get(key);
  if (values) values.push(value);
  else index.set(key, [value]);
}

function isPropertyName(node: Node, parent: Node | null | undefined): boolean {
  if (!parent || !('computed' in parent) || parent.computed) return false;
  return 'key' in parent ? parent.key === node : 'property' in parent && parent.property === node;
}

function index(file: SourceFile, node: Node): void {
  if (node.type === 'Identifier') {
    if (isPropertyName(node, node.parent)) append(file.words, node.name, node);
    else append(file.variables, node.name, node);
  } else if (node.type === 'Literal') {
    if (typeof node.value === 'string' && node.value.length <= LONGEST_WORD) append(file.words, node.value, node);
  } else if (node.type === 'TemplateLiteral') {
    const text = node.expressions.length === 0 ? node.quasis[0]?.value.cooked : undefined;
    if (text && text.length <= LONGEST_WORD) append(file.words, text, node);
  } else if (node.type === 'PrivateIdentifier') {
    append(file.words, `#${node.name}`, node);
  } else {
    const keyword = KEYWORDS[node.type];
    if (keyword) append(file.words, keyword, node);
  }
}

/** Visits a subtree in source order, without recursion: generated code nests deeper than the stack allows. */
export function walk(root: Node, visit: (node: Node) => void): void {
  const pending: Node[] = [root];
  const push = (child: Node | null | undefined, parent: Node): void => {
    if (!child) return;
    child.parent = parent;
    pending.push(child);
  };
  for (let node = pending.pop(); node; node = pending.pop()) {
    visit(node);
    const keys = visitorKeys[node.type] ?? [];
    for (let key = keys.length - 1; key >= 0; key--) {
      const child = Reflect.get(node, keys[key] ?? '') as Node | (Node | null)[] | null | undefined;
      if (!Array.isArray(child)) push(child, node);
      else for (let item = child.length - 1; item >= 0; item--) push(child[item], node);
    }
  }
}

type Parsed = Pick<SourceFile, 'program' | 'hasModuleSyntax' | 'syntaxError'>;

function parse(path: string, text: string): Parsed {
  const options: ParserOptions = {
    lang: /\.d\.[cm]?ts$/.test(path) ? 'dts' : 'js',
    sourceType: path.endsWith('.cjs') ? 'commonjs' : 'unambiguous',
    preserveParens: false,
    rawTransfer: text.length >= RAW_TRANSFER_FROM_LENGTH && rawTransferSupported(),
  };
  const { program, module, errors } = parseSync(path, text, options);
  // CommonJS may return from its top level.
  const error = errors.find(({ message }) => module.hasModuleSyntax || !message.includes("'return' statement"));
  const syntaxError = error && { message: error.message, offset: error.labels[0]?.start ?? 0 };
  return { program, hasModuleSyntax: module.hasModuleSyntax, syntaxError };
}

function parseWithinStack(path: string, text: string): Parsed {
  try {
    if (!overflowsParser(text)) return parse(path, text);
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
  }
  return { ...parse(path, ''), syntaxError: { message: 'It nests thousands of levels deep', offset: 0 } };
}

export function parseSource(path: string, text: string, link: SourceFile['link'] = () => undefined): SourceFile {
  const file: SourceFile = {
    path,
    text,
    link,
    ...parseWithinStack(path, text),
    variables: new Map(),
    words: new Map(),
  };
  filesByProgram.set(file.program, file);
  walk(file.program, (node) => index(file, node));
  return file;
}
