import { posix } from 'node:path';
import type { Node } from 'oxc-parser';
import { isCaught } from '../../../surface/code/guards.ts';
import type { SourceFile } from '../../../surface/code/source-file.ts';
import { calleeName, isCall, literalText } from '../../../surface/code/syntax.ts';
import { shapeOf } from '../../../surface/code/values.ts';
import type { PluginAnalysis } from '../analysis/analyse-plugin.ts';
import type { ResolvedRequest } from '../analysis/host-half.ts';
import { isScript } from '../analysis/packed-modules.ts';
import { placeOf } from '../analysis/place.ts';
import { finding, NO_START, type PlacedFinding, type StaticCheck } from '../static-check.ts';

const PACK_IT = 'Add it to `files` in package.json. Listing the whole folder keeps generated chunks in.';

function problemWith({ specifier, target, form, node }: ResolvedRequest): [string, string] | undefined {
  if (target.kind === 'absolute path')
    return [`${specifier} is a path on the author's machine.`, 'Import a packed file by a relative path.'];
  if (target.kind === 'not exported')
    return [`package.json does not map ${specifier}.`, 'Add it to `imports` or `exports`.'];
  if (target.kind === 'missing') {
    const fix = target.instead
      ? `Name ${target.instead} exactly: \`import\` adds no extension, and Linux minds case.`
      : PACK_IT;
    return [`${target.path} is not in the package.`, fix];
  }
  if (target.kind !== 'file') return undefined;
  if (/\.([cm]?tsx?|jsx|css)$/.test(target.path))
    return [`Node does not load ${target.path} from node_modules.`, 'Ship built JavaScript.'];
  const hasAttributes = ('attributes' in node && node.attributes?.length) || ('options' in node && node.options);
  if (form === 'require' || !target.path.endsWith('.json') || hasAttributes) return undefined;
  return [`${target.path} is imported without its type.`, "Add `with { type: 'json' }`."];
}

function missingNames({ target, names }: ResolvedRequest, plugin: PluginAnalysis): PlacedFinding[] {
  const file = target.kind === 'file' && isScript(target.path) ? plugin.modules.read(target.path) : undefined;
  if (!file?.hasModuleSyntax || names.length === 0) return [];
  const { members, open } = shapeOf({ node: file.program });
  return names
    .filter(({ name, linked }) => linked && !open && !members.has(name))
    .map(({ name, node }) =>
      finding('error', placeOf(node), {
        message: `${file.path} does not export \`${name}\`.`,
        impact: NO_START,
        fix: 'Export it, or rebuild so that the files agree.',
      }),
    );
}

/** `new URL('./file', import.meta.url)`, handed straight to something that opens it. */
function openedFiles(file: SourceFile): { path: string; node: Node }[] {
  return (file.variables.get('URL') ?? []).flatMap(({ parent: url }) => {
    const [name, base] = url?.type === 'NewExpression' ? url.arguments : [];
    const relative = literalText(name);
    if (!url || !relative || base?.type !== 'MemberExpression' || base.object.type !== 'MetaProperty') return [];
    const opener = isCall(url.parent) && calleeName(url.parent) === 'fileURLToPath' ? url.parent.parent : url.parent;
    const opens = isCall(opener) && /^(readFile(Sync)?|Worker|fork)$/.test(calleeName(opener) ?? '');
    return opens ? { path: posix.join(posix.dirname(file.path), relative), node: url } : [];
  });
}

export default {
  id: 'imports/files-packed',
  title: 'Every file that the host half imports is packed',
  explanation: `This follows \`import\`, \`import()\` and \`require\` from each row's module through the tarball, by Node's
rules. The usual fault is a \`files\` list that names the entry and not the chunks that a bundler wrote beside it. An import
whose failure is caught is no finding. A missing worker or data file, opened through \`new URL(…, import.meta.url)\`, is a
warning.`,
  run(plugin) {
    const imports = plugin.hostHalf.requests.flatMap((request) => {
      const problem = problemWith(request);
      if (!problem) return missingNames(request, plugin);
      if (isCaught({ node: request.node })) return [];
      const [message, fix] = problem;
      const impact = request.form === 'statement' ? NO_START : 'The code throws when it gets here.';
      return finding('error', placeOf(request.node), { message, impact, fix });
    });
    const opened = plugin.hostHalf.files
      .flatMap(openedFiles)
      .filter(({ path, node }) => !plugin.files.has(path) && !isCaught({ node }))
      .map(({ path, node }) =>
        finding('warning', placeOf(node), {
          message: `${path} is not in the package.`,
          impact: 'Opening it fails.',
          fix: PACK_IT,
        }),
      );
    return [...imports, ...opened];
  },
} satisfies StaticCheck;
