import type { Node } from 'oxc-parser';
import { globalReferences } from '../../../surface/code/bindings.ts';
import type { SourceFile } from '../../../surface/code/source-file.ts';
import { assignedTo, memberOn } from '../../../surface/code/syntax.ts';
import type { PluginAnalysis } from '../analysis/analyse-plugin.ts';
import { placeAt, placeOf } from '../analysis/place.ts';
import { isBehindFormatTest, severityOfThrow } from '../imports/certainty.ts';
import { finding, NO_START, type PlacedFinding, type StaticCheck } from '../static-check.ts';

const FIXES: Record<string, string> = {
  require: 'Use `import`, or define `const require = createRequire(import.meta.url)`; for a bundle, in its banner.',
  __dirname: 'Use `import.meta.dirname`.',
  __filename: 'Use `import.meta.filename`.',
};

function commonJsNames(file: SourceFile, plugin: PluginAnalysis): [string, Node][] {
  const reads = (name: string): Node[] =>
    globalReferences(file.program, name).filter((node) => node.parent?.type !== 'UnaryExpression');
  const requires = plugin.hostHalf.requests.filter(({ from, needsCommonJs }) => from === file && needsCommonJs);
  const uses: [string, Node[]][] = [
    ['require', requires.map(({ node }) => node)],
    ['module', reads('module').filter(memberOn)],
    ['exports', reads('exports').filter(memberOn)],
    ['__dirname', reads('__dirname')],
    ['__filename', reads('__filename')],
  ];
  // Some banners put these on the global object. `module.exports =` is no such thing.
  const isDefined = (name: string): boolean =>
    name !== 'exports' && (file.words.get(name) ?? []).some(({ parent }) => parent && assignedTo(parent));
  return uses.flatMap(([name, nodes]) => (isDefined(name) ? [] : nodes.map((node): [string, Node] => [name, node])));
}

function judgeModule(file: SourceFile, plugin: PluginAnalysis): PlacedFinding[] {
  const bodies = plugin.hostHalf.entries.map((entry) => entry.plugin.body?.node);
  const worst = new Map<string, PlacedFinding>();
  for (const [name, node] of commonJsNames(file, plugin)) {
    if (worst.get(name)?.severity === 'error' || isBehindFormatTest(node)) continue;
    const severity = severityOfThrow(node, bodies);
    if (!severity || (severity === 'warning' && worst.has(name))) continue;
    const text = {
      message: `${file.path} is an ES module, in which \`${name}\` is not defined.`,
      impact: severity === 'error' ? NO_START : 'The code throws if it gets here.',
      fix: FIXES[name] ?? 'Use `export`, or name the file .cjs.',
    };
    worst.set(name, finding(severity, placeOf(node), text));
  }
  return [...worst.values()];
}

export default {
  id: 'entry/module-format',
  title: 'Node can load each file of the host half',
  explanation: `Each file must parse, in the format that its extension and the \`type\` of package.json give it. ES modules
and CommonJS both work. An ES module has no \`require\`, \`module\` or \`__dirname\`, which bites when a CommonJS library is
bundled into one: "Dynamic require is not supported".`,
  run: (plugin) =>
    plugin.hostHalf.files.flatMap((file) => {
      if (file.syntaxError) {
        const message = `${file.path} does not parse: ${file.syntaxError.message}.`;
        const fix = 'Ship plain JavaScript in UTF-8, with no types or JSX.';
        return finding('error', placeAt(file, file.syntaxError.offset), { message, impact: NO_START, fix });
      }
      if (!file.hasModuleSyntax || plugin.modules.declaredFormat(file.path) !== 'commonjs') {
        return plugin.modules.isModule(file) ? judgeModule(file, plugin) : [];
      }
      const statement = file.program.body.find(({ type }) => /^(Import|Export)/.test(type));
      return finding('error', placeAt(file, statement?.start ?? 0), {
        message: `${file.path} is CommonJS by its name or package, but is written as an ES module.`,
        impact: NO_START,
        fix: 'Set "type": "module" in package.json, or name the file .mjs.',
      });
    }),
} satisfies StaticCheck;
