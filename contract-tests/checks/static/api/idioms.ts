// Ways of writing something that stop working at some release. The table of changes says at which, by these names.
import type { Node } from 'oxc-parser';
import { referencesOf } from '../../../surface/code/bindings.ts';
import { isCaught, leaves } from '../../../surface/code/guards.ts';
import type { SourceFile } from '../../../surface/code/source-file.ts';
import {
  callOf,
  calleeName,
  enclosing,
  isCall,
  isFunction,
  memberName,
  memberOn,
} from '../../../surface/code/syntax.ts';
import { memberOf, resolve, shapeOf, textOf, type Value } from '../../../surface/code/values.ts';
import { halvesOf, type PluginAnalysis } from '../analysis/analyse-plugin.ts';
import { appendCalls } from './session-writes.ts';

export interface Idiom {
  name: string;
  label: string;
  impact: string;
  find(plugin: PluginAnalysis): Value[];
}

const REFUSED = 'The host refuses the write.';
const NEVER_TRUE = 'The test no longer matches, and nothing says so.';

function filesOf(plugin: PluginAnalysis): SourceFile[] {
  return halvesOf(plugin).flatMap(({ files }) => files);
}

function mentionsOf(files: readonly SourceFile[], word: string): Node[] {
  return files.flatMap(({ words }) => words.get(word) ?? []);
}

function stringsMatching(files: readonly SourceFile[], pattern: RegExp): Value[] {
  const mentions = files.flatMap(({ words }) =>
    [...words].flatMap(([word, nodes]) => (pattern.test(word) ? nodes : [])),
  );
  return mentions.filter(({ type }) => type !== 'Identifier').map((node) => ({ node }));
}

/** What is given to properties of this name, where that can be followed to one object. */
function valuesOf(files: readonly SourceFile[], key: string): Value[] {
  return mentionsOf(files, key).flatMap((mention) => {
    const { parent } = mention;
    const isSet = parent?.type === 'Property' && parent.key === mention && parent.parent?.type === 'ObjectExpression';
    return isSet ? resolve({ node: parent.value }) : [];
  });
}

function isEarlyExit({ parent }: Node): boolean {
  if (parent?.type === 'LogicalExpression') return isEarlyExit(parent);
  return parent?.type === 'IfStatement' && leaves(parent.consequent);
}

/** `x.member === 'text'` and `case 'text'`, unless the files also know the text that took its place. */
function comparisons(files: readonly SourceFile[], member: string, text: string, successor: string): Value[] {
  if (mentionsOf(files, successor).length > 0) return [];
  return mentionsOf(files, text).flatMap((node) => {
    const { parent } = node;
    // Code that only leaves such values out is right on every host. An early return leaves out all the others.
    const selects = parent?.type === 'BinaryExpression' && (parent.operator.startsWith('=') || isEarlyExit(parent));
    const sides = selects ? [parent.left, parent.right] : [];
    if (parent?.parent?.type === 'SwitchStatement') sides.push(parent.parent.discriminant);
    const readsMember = sides.some(
      (side) => memberName(side.type === 'ChainExpression' ? side.expression : side) === member,
    );
    return readsMember ? { node } : [];
  });
}

function replaceOperations({ hostHalf }: PluginAnalysis, key: string): Value[] {
  return valuesOf(hostHalf.files, 'surfaceOp').filter(
    (operation) => textOf(memberOf(operation, 'op')) === 'replace' && memberOf(operation, key),
  );
}

function appendsWhileCreated({ hostHalf }: PluginAnalysis): Value[] {
  const listeners = hostHalf.uses.flatMap(({ subject, name, arguments: [event, listener] = [] }) =>
    subject === 'ctx' && name === 'on' && listener && textOf(event) === 'session/created' ? resolve(listener).node : [],
  );
  return appendCalls(hostHalf).filter(({ node }) => {
    const owner = enclosing(node, isFunction);
    return owner && listeners.includes(owner) && !owner.async;
  });
}

function presentersWithoutView({ hostHalf, clientHalf }: PluginAnalysis): Value[] {
  if (clientHalf?.file.words.has('tool.call.toolview')) return [];
  const presenters = ['presentCall', 'presentResult'].flatMap((name) => mentionsOf(hostHalf.files, name));
  return presenters.flatMap((node) => {
    const tool = node.parent?.type === 'Property' ? node.parent.parent : undefined;
    // A wrapper that builds tools has no name of its own to give them.
    return tool && textOf(memberOf({ node: tool }, 'name')) && memberOf({ node: tool }, 'execute') ? { node } : [];
  });
}

function oneArgumentFolds({ hostHalf }: PluginAnalysis): Value[] {
  const imported = hostHalf.requests.flatMap(({ specifier, names }) =>
    specifier.endsWith('/dsh-session') ? names : [],
  );
  return imported
    .filter(({ name }) => name === 'foldSurface')
    .flatMap(({ node }): readonly Node[] => (node.type === 'ImportSpecifier' ? referencesOf(node.local) : [node]))
    .flatMap((node) => (callOf(node)?.arguments.length === 1 ? { node } : []));
}

export const idioms: readonly Idiom[] = [
  {
    name: 'replace-start-end',
    label: 'a replace operation with `start` and `end`',
    impact: REFUSED,
    find: (plugin) => replaceOperations(plugin, 'start').filter((operation) => !shapeOf(operation).open),
  },
  {
    name: 'replace-start-seq',
    label: 'a replace operation with `startSeq` and `endSeq`',
    impact: REFUSED,
    find: (plugin) => replaceOperations(plugin, 'startSeq'),
  },
  {
    name: 'plugin-source-kind',
    label: 'a message with the source kind `plugin`',
    impact: 'The host refuses the message, which fails the turn that carries it.',
    find: ({ hostHalf }) =>
      valuesOf(hostHalf.files, 'source').filter(
        (source) => textOf(memberOf(source, 'kind')) === 'plugin' && memberOf(source, 'plugin'),
      ),
  },
  {
    name: 'assistant-replacement',
    label: 'replacing with an `assistant/message`',
    impact: 'The write is refused, and so is every older session that holds one.',
    find: ({ hostHalf }) =>
      appendCalls(hostHalf).filter(
        ({ arguments: [type, , options] = [] }) =>
          textOf(type) === 'assistant/message' && textOf(memberOf(memberOf(options, 'surfaceOp'), 'op')) === 'replace',
      ),
  },
  {
    name: 'append-while-created',
    label: 'appending in a `session/created` listener',
    impact: 'No session can be created.',
    find: appendsWhileCreated,
  },
  {
    name: 'dotted-rpc-method',
    label: 'an RPC method with a dot in its name',
    impact: 'The request is answered with 404.',
    find: (plugin) => {
      const knowsBoth = stringsMatching(filesOf(plugin), /(^|\/api\/)session\/(prompt|page|create|list)$/).length > 0;
      return knowsBoth ? [] : stringsMatching(filesOf(plugin), /^\/api\/(session|workspace)\.[a-z]\w+$/);
    },
  },
  {
    name: 'presenter-without-view',
    label: 'a tool presenter with no client view',
    impact: 'The tool loses its card.',
    find: presentersWithoutView,
  },
  {
    name: 'stored-tool-view',
    label: 'reading `callView` or `resultView`',
    impact: 'The value is undefined.',
    find: ({ clientHalf }) =>
      ['callView', 'resultView']
        .flatMap((name) => mentionsOf(clientHalf?.files ?? [], name))
        .flatMap(({ parent }) =>
          parent?.type === 'MemberExpression' && memberOn(parent)?.optional === false ? { node: parent } : [],
        ),
  },
  {
    name: 'session-file-name',
    label: 'the file name `session.jsonl`',
    impact: 'The file is missing or out of date.',
    find: ({ hostHalf: { files } }) =>
      files.some(({ text }) => /session\\?\.(\(\?:)?v/.test(text))
        ? []
        : stringsMatching(files, /(^|\/)session\.jsonl(\.zstd)?$/),
  },
  {
    name: 'tool-result-block',
    label: 'testing for a `tool-result` block',
    impact: NEVER_TRUE,
    find: (plugin) => comparisons(filesOf(plugin), 'type', 'tool-result', 'tool'),
  },
  {
    name: 'compact-plugin-source',
    label: 'testing for the source plugin `compact`',
    impact: NEVER_TRUE,
    find: (plugin) => comparisons(filesOf(plugin), 'plugin', 'compact', 'compact-checkpoint'),
  },
  {
    name: 'chunk-event',
    label: 'testing for `assistant/chunk`',
    impact: NEVER_TRUE,
    find: (plugin) => comparisons(filesOf(plugin), 'type', 'assistant/chunk', 'agent/assistant-stream'),
  },
  {
    name: 'code-dispatch-event',
    label: 'testing for `tool/code-dispatch`',
    impact: NEVER_TRUE,
    find: (plugin) => comparisons(filesOf(plugin), 'type', 'tool/code-dispatch', 'tool/ptc-dispatch'),
  },
  {
    name: 'fold-without-projections',
    label: '`foldSurface` with one argument',
    impact: 'It throws on some logs.',
    find: oneArgumentFolds,
  },
  {
    name: 'unguarded-args-raw',
    label: 'parsing `argsRaw` untested',
    impact: 'The view throws while the call is being prepared.',
    find: ({ clientHalf }) =>
      mentionsOf(clientHalf?.files ?? [], 'argsRaw').flatMap(({ parent: node }) =>
        node && isCall(node.parent) && calleeName(node.parent) === 'parse' && !isCaught({ node }) ? { node } : [],
      ),
  },
  {
    name: 'cwd-placeholder',
    label: 'the prompt variable `{{cwd}}`',
    impact: 'The prompt cannot be rendered.',
    find: ({ hostHalf }) => stringsMatching(hostHalf.files, /\{\{cwd\}\}/),
  },
  {
    name: 'host-class-selector',
    label: "selecting by a part of the host's class names",
    impact: 'The selector matches nothing.',
    find: ({ clientHalf }) => stringsMatching(clientHalf?.files ?? [], /\[class[*^$]=/),
  },
];
