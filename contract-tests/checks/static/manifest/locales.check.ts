import { posix } from 'node:path';
import type { PluginAnalysis } from '../analysis/analyse-plugin.ts';
import { hasByteOrderMark, textIn } from '../analysis/packed-text.ts';
import { isMapping } from '../patch/read-patch.ts';
import { finding, type StaticCheck } from '../static-check.ts';

// The rules are those of packages/boot/app-boot/src/package-meta.ts@802da1f.
const LANGUAGE_FILE = /^[a-z]{2,8}(-[a-z\d]{1,8})*\.json$/i;

function parse(text: string | undefined): unknown {
  try {
    return JSON.parse(text ?? '');
  } catch {
    return undefined;
  }
}

function problemWith(path: string, plugin: PluginAnalysis): string | undefined {
  const name = posix.basename(path);
  if (!LANGUAGE_FILE.test(name)) return 'is not named for a language, as zh-CN.json is';
  if (plugin.modules.resolveOwn(`./locale/${name}`).kind !== 'file') return 'is not exported';
  if (hasByteOrderMark(plugin.files.get(path))) return 'starts with a byte-order mark';
  const content = parse(textIn(plugin.files, path));
  if (!isMapping(content)) return 'does not hold a JSON object';
  const { meta = {} } = content;
  if (!isMapping(meta)) return 'has a `meta` that is not an object';
  const isText = (value: unknown): boolean => value === undefined || (typeof value === 'string' && value.trim() !== '');
  return isText(meta.title) && isText(meta.description)
    ? undefined
    : 'has a title or description that is empty or not text';
}

export default {
  id: 'manifest/locales',
  title: 'The translated title and description can be read',
  explanation: `From DSH 0.1.7 the Plugins page takes a title and description from \`locale/<language>.json\`, as
\`{ "meta": { "title": …, "description": … } }\`. The files must be exported, none is read without \`en.json\`, and one bad
file discards them all. The plugin runs without them, so these are warnings.`,
  run(plugin) {
    const english = plugin.modules.resolveOwn('./locale/en.json');
    const folder = english.kind === 'file' ? posix.dirname(english.path) : 'locale';
    const paths = [...plugin.files.keys()].filter((path) => path.endsWith('.json') && posix.dirname(path) === folder);
    const warn = (file: string, problem: string): ReturnType<typeof finding> =>
      finding(
        'warning',
        { file },
        {
          message: `${file} ${problem}.`,
          impact: 'From DSH 0.1.7 the Plugins page shows none of the translations.',
          fix: 'Ship locale/en.json, export "./locale/*": "./locale/*", and give each file a `meta` with text.',
        },
      );
    if (english.kind === 'file') {
      return paths.flatMap((path) => {
        const problem = problemWith(path, plugin);
        return problem ? warn(path, problem) : [];
      });
    }
    // Files without `meta` are the plugin's own strings, and none of the host's business.
    const meant = paths.find((path) => /"meta"\s*:/.test(textIn(plugin.files, path) ?? ''));
    return meant ? [warn(meant, 'is never read, because locale/en.json is missing or not exported')] : [];
  },
} satisfies StaticCheck;
