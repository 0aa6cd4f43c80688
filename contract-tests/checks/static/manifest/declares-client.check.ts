import { objectField } from '../../../../sdk/tooling/manifest.ts';
import { loaderMentions } from '../../../surface/code/client-bundle.ts';
import { clientModuleId } from '../../../surface/specifier.ts';
import type { PluginAnalysis } from '../analysis/analyse-plugin.ts';
import { clientBundlePath } from '../analysis/client-half.ts';
import { isMapping } from '../patch/read-patch.ts';
import { finding, NO_START, type PlacedFinding, type StaticCheck, type Target } from '../static-check.ts';

const ABSENT = 'The client half never loads, and nothing says so.';
const DECLARE = 'Set "dsh": { "client": { "platform": "web" } }.';

function isNameList(value: unknown): value is string[] {
  return Array.isArray(value) && value.every((name) => typeof name === 'string');
}

function undeclaredBundle(plugin: PluginAnalysis): PlacedFinding[] {
  const path = clientBundlePath(plugin.manifest);
  if (!path || !plugin.files.has(path) || loaderMentions(plugin.modules.read(path)).length === 0) return [];
  const oldField = plugin.manifest.dshClient === undefined ? '' : ' The host does not read `dshClient`.';
  const message = `${path} is a client bundle, but package.json has no \`dsh.client\`.${oldField}`;
  return [finding('error', plugin.placeInManifest('dsh'), { message, impact: ABSENT, fix: DECLARE })];
}

function wrongFields(plugin: PluginAnalysis): PlacedFinding[] {
  const { client } = plugin.dsh;
  const wrong = (keys: string[], what: string, fix: string, impact = NO_START): PlacedFinding =>
    finding('error', plugin.placeInManifest('dsh', 'client', ...keys), {
      message: `\`${['dsh.client', ...keys].join('.')}\` ${what}.`,
      impact,
      fix,
    });
  if (!isMapping(client)) return [wrong([], 'is not an object', DECLARE)];
  const found = ['inject', 'external']
    .filter((key) => client[key] !== undefined && !isNameList(client[key]))
    .map((key) => wrong([key], 'is not a list of strings', 'List package names, or remove the field.'));
  if (client.platform !== 'web') {
    found.push(wrong(['platform'], 'is not "web"', DECLARE, typeof client.platform === 'string' ? ABSENT : NO_START));
  }
  if (client.immediately !== undefined && typeof client.immediately !== 'boolean') {
    found.push(wrong(['immediately'], 'is not a boolean', 'Write true or false, without quotes.'));
  }
  if (isNameList(client.external) && client.external.map(clientModuleId).includes(plugin.name)) {
    found.push(wrong(['external'], 'names the package itself', 'Remove that name.'));
  }
  return found;
}

function unreachableBundle(plugin: PluginAnalysis): PlacedFinding[] {
  const path = clientBundlePath(plugin.manifest);
  if (path !== undefined && plugin.files.has(path)) return [];
  const text =
    path === undefined
      ? {
          message:
            '`dsh.client` is declared, but `exports["./client"]` is neither a path nor an object with a `default` path.',
          fix: 'Set "./client": "./lib/client.js" in `exports`. The host reads no other condition.',
        }
      : { message: `The client bundle ${path} is not in the package.`, fix: 'Build it, and add it to `files`.' };
  return [finding('error', plugin.placeInManifest('exports', './client'), { ...text, impact: NO_START })];
}

function overlookedPackage(plugin: PluginAnalysis, { host }: Target): PlacedFinding[] {
  // Later hosts find a package's manifest in other ways, which were not recorded.
  const severity = host.isRecorded ? 'error' : 'warning';
  const found: PlacedFinding[] = [];
  if (
    Object.keys(objectField(plugin.manifest, 'exports')).length > 0 &&
    plugin.modules.resolveOwn('./package.json', true).kind !== 'file'
  ) {
    const fix = 'Add "./package.json": "./package.json" to `exports`.';
    found.push(
      finding(severity, plugin.placeInManifest('exports'), {
        message: '`exports` hides package.json.',
        impact: ABSENT,
        fix,
      }),
    );
  }
  const own = plugin.patch.rows.filter((row) => row.own);
  if (own[0] && own.every((row) => row.name !== plugin.name)) {
    const message =
      'The host loads a client half only for a row that names the package itself, and these name subpaths.';
    found.push(
      finding(severity, own[0].place('name'), { message, impact: ABSENT, fix: `Add a row named "${plugin.name}".` }),
    );
  }
  return found;
}

export default {
  id: 'manifest/declares-client',
  title: 'The host can find the client half',
  explanation: `A client half needs four things: \`dsh.client\` with \`"platform": "web"\`, a \`./client\` export whose file is
packed, a \`./package.json\` export, and a row that names the package itself. A malformed field or a missing file stops
the host. Without the rest, the host starts and the client half is silently absent.`,
  run(plugin, target) {
    if (plugin.dsh.client === undefined) return undeclaredBundle(plugin);
    return [...wrongFields(plugin), ...unreachableBundle(plugin), ...overlookedPackage(plugin, target)];
  },
} satisfies StaticCheck;
