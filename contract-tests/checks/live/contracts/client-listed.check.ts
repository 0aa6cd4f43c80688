import { objectField } from '../../../../sdk/tooling/manifest.ts';
import { HostRefusal } from '../../../harness/host-failure.ts';
import { readPage } from '../../../harness/page-modules.ts';
import { defineLiveContract, type LiveFinding } from '../live-contract.ts';

const PAGE_DESTROYED: LiveFinding = {
  severity: 'error',
  message: 'The page at / no longer has the list of client modules.',
  impact: 'The web UI is blank.',
  fix: 'Leave the route / to the host, and keep its scripts when changing the page with webServer.tapIndex.',
};

const NOT_LISTED: LiveFinding = {
  severity: 'error',
  message: 'The client half is declared, but the page does not list it.',
  impact: 'The plugin has no UI, and nothing says why.',
  fix: 'Export "./package.json", set dsh.client.platform to "web", and have a row name the package itself, not a subpath.',
  file: 'package.json',
};

/** A route of the plugin's may drop the connection. */
function unlessBroken<Value>(request: Promise<Value>): Promise<Value | undefined> {
  return request.catch((thrown: unknown) => (thrown instanceof HostRefusal ? undefined : Promise.reject(thrown)));
}

export default defineLiveContract({
  id: 'client/listed',
  title: 'The page lists and serves the client half',
  explanation: `The host finds a client half by resolving \`<row name>/package.json\`. If \`exports\` hides that file, or the
row names a subpath, the client half is skipped in silence. The listed script is also fetched, since a route of the plugin's
own can take its address.`,
  stage: 'booted',
  async check({ host, plugin }) {
    const modules = (await unlessBroken(readPage(host)))?.modules;
    if (!modules) return [PAGE_DESTROYED];
    if (objectField(plugin.manifest, 'dsh').client === undefined) return { skipped: 'The plugin has no client half.' };
    const listed = modules.find(({ id }) => id === plugin.name);
    if (!listed) return [NOT_LISTED];

    const response = await unlessBroken(host.fetch(listed.url));
    await response?.body?.cancel();
    if (response?.ok && response.headers.get('content-type')?.includes('javascript')) return [];
    return [
      {
        severity: 'error',
        message: `The page lists ${listed.url}, but that address answers ${response?.status ?? 'nothing,'} with no script.`,
        impact: 'The whole UI becomes "Failed to load plugins".',
        fix: `Do not register a route over /plugins/${plugin.name}/client.js.`,
      },
    ];
  },
});
