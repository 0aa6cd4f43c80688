import { splitSpecifier } from '../../../surface/specifier.ts';
import type { PluginAnalysis } from '../analysis/analyse-plugin.ts';
import { textIn } from '../analysis/packed-text.ts';
import { judgePackage } from '../imports/judge-package.ts';
import { finding, NO_START, type Observation, type StaticCheck, type Target } from '../static-check.ts';
import type { PatchRow } from './read-patch.ts';

function ownProblem(row: PatchRow, plugin: PluginAnalysis): { message: string; fix: string } | undefined {
  const { subpath } = splitSpecifier(row.name);
  const target = plugin.modules.resolveOwn(subpath);
  if (target.kind === 'missing') {
    const fix = target.instead ? `Did you mean ${target.instead}?` : 'Build it, and add it to `files` in package.json.';
    return { message: `The row loads ${target.path}, which is not in the package.`, fix };
  }
  if (target.kind !== 'file') {
    const fix = `Add "${subpath}" to \`exports\`, with a path that starts with "./" under \`import\` or \`default\`.`;
    return { message: `The row names ${row.name}, which \`exports\` does not offer to \`import\`.`, fix };
  }
  if (!/\.[cm]?tsx?$/.test(target.path)) return undefined;
  return {
    message: `The row loads ${target.path}, but Node runs no TypeScript from node_modules.`,
    fix: 'Ship built JavaScript.',
  };
}

function judgeRow(row: PatchRow, plugin: PluginAnalysis, { host }: Target): Observation[] {
  const place = row.place('name');
  const severity = row.fields.disabled === true ? 'warning' : 'error';
  const refuse = (text: { message: string; fix: string }): Observation[] => [
    finding(severity, place, { ...text, impact: NO_START }),
  ];
  if (row.own) {
    const problem = ownProblem(row, plugin);
    return problem ? refuse(problem) : [];
  }
  if (/^cordis:(group|include)$/.test(row.name)) return [];
  if (/^(\.|[\\/]|[a-z]+:)/i.test(row.name)) {
    if (row.name.startsWith('.') && !host.isRecorded)
      return [{ unknown: 'support for a row that names a relative path' }];
    const message = `The row names the path ${row.name}, which the host does not look for in the package.`;
    return refuse({ message, fix: `Name the package, "${plugin.name}", or a subpath that it exports.` });
  }
  const fix = `To mount this plugin, name "${plugin.name}". To mount another, add it to \`dependencies\`.`;
  return judgePackage(plugin, host, { specifier: row.name, place: () => place, severity, impact: NO_START, fix });
}

/** A preset or an included file may mount the plugin, so any mention of its name in the patch will do. */
function neverMounted(plugin: PluginAnalysis): Observation[] {
  const { paths, problems } = plugin.patch;
  const texts = paths.flatMap((path) => textIn(plugin.files, path) ?? []);
  const hasPlugin = plugin.hostHalf.entries.some((entry) => entry.plugin.body) || plugin.clientHalf;
  const isMentioned = texts.some((text) => text.replaceAll(/(^|\s)(#|id:).*/g, '').includes(plugin.name));
  if (!hasPlugin || !paths[0] || texts.length < paths.length || problems.length > 0 || isMentioned) return [];
  return [
    finding(
      'error',
      { file: paths[0], line: 1 },
      {
        message: `No row of the patch names ${plugin.name}.`,
        impact: 'The plugin installs and never runs.',
        fix: `Add "- insert: [{ id: ${plugin.name.replace(/.*\//, '')}, name: '${plugin.name}' }]".`,
      },
    ),
  ];
}

export default {
  id: 'patch/rows-load',
  title: 'Each row names a module that loads, and one mounts the plugin',
  explanation: `A row's \`name\` is imported from the profile's folder. It must be this package or a subpath that it
exports, one of its dependencies, or a package of the host. A renamed package with the old name still in its patch is the
usual fault. A patch that names the package nowhere leaves its code unused.`,
  run(plugin, target) {
    const found = plugin.patch.rows.flatMap((row) => judgeRow(row, plugin, target));
    const hasError = found.some((observation) => 'severity' in observation && observation.severity === 'error');
    return hasError || plugin.patch.rows.some(({ own }) => own) ? found : [...found, ...neverMounted(plugin)];
  },
} satisfies StaticCheck;
