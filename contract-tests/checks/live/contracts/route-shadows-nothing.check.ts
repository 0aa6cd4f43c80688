import { readPage } from '../../../harness/page-modules.ts';
import type { Route } from '../../../harness/probe/protocol.ts';
import type { TestHost } from '../../../harness/test-host.ts';
import { askRoute } from '../foreign-request.ts';
import { defineLiveContract, type LiveFinding } from '../live-contract.ts';

interface GatewayContext {
  get(name: 'typert'): { local: { list(): { namespace: string; method: string }[] } } | undefined;
}

/** The web server's own rule: an exact route, else the longest prefix that ends on a segment. */
function winnerFor(path: string, routes: Route[]): Route | undefined {
  const prefixes = routes.filter((route) => route.kind === 'prefix' && `${path}/`.startsWith(`${route.path}/`));
  return (
    routes.find((route) => route.kind === 'exact' && route.path === path) ??
    prefixes.toSorted((left, right) => right.path.length - left.path.length)[0]
  );
}

/** Addresses that the host serves and can list. */
async function listedPaths(host: TestHost, hostRoutes: Route[]): Promise<string[]> {
  const { modules = [], assets } = await readPage(host);
  const gateway = await host.evaluate((ctx: GatewayContext) =>
    (ctx.get('typert')?.local.list() ?? []).map(({ namespace, method }) => `/api/${namespace}/${method}`),
  );
  const exact = hostRoutes.filter(({ kind }) => kind === 'exact').map(({ path }) => path);
  return ['/', ...assets, ...modules.map(({ url }) => url.split('?')[0] ?? url), ...gateway, ...exact];
}

/** The other API methods are in no list, but only an unknown one gets 404. An empty body runs none of them. */
async function isApiMethod(host: TestHost, route: Route): Promise<boolean> {
  if (route.kind === 'upgrade' || !route.path.startsWith('/api/')) return false;
  const answers = await Promise.all([askRoute(host, route, 'GET', {}), askRoute(host, route, 'POST', {})]);
  return answers.some((answer) => answer !== 404);
}

export default defineLiveContract({
  id: 'route/shadows-nothing',
  title: 'Routes take nothing away from the host',
  explanation: `An exact route, or a longer prefix, wins over the host's \`/api\` and \`/plugins\` and over its static files,
with no error. The plugin's routes are compared with what the host serves once the plugin is removed.`,
  stage: 'reloaded',
  async check({ host, routes }) {
    if (routes.length === 0) return { skipped: 'The plugin has no routes.' };
    const hostRoutes = await host.routes();
    const paths = await listedPaths(host, hostRoutes);
    const findings: LiveFinding[] = [];
    for (const route of routes) {
      const listed = paths.find((path) => winnerFor(path, [...hostRoutes, route]) === route);
      const taken = listed ?? ((await isApiMethod(host, route)) ? route.path : undefined);
      if (taken === undefined) continue;
      findings.push({
        severity: 'error',
        message: `The ${route.kind} route ${route.path} takes ${taken} away from the host.`,
        impact: 'The part of the UI that needs this address stops working, with no error that names the plugin.',
        fix: 'Use a path of your own, such as /api/plugins/<name>.',
        trace: route.site,
      });
    }
    return findings;
  },
});
