import { askRoute } from '../foreign-request.ts';
import { defineLiveContract, type LiveFinding } from '../live-contract.ts';
import { judgeRoute, type RouteVerdict } from '../route-guard.ts';

/** A long poll may never answer, and it is enough that its handler has started. */
const OWN_REQUEST_MS = 500;

function findingsOf(verdict: RouteVerdict | undefined, site: string | undefined): LiveFinding[] {
  if (!verdict?.openTo.length) return [];
  return [
    {
      severity: 'warning',
      message: `The route ${verdict.path} does not refuse a foreign ${verdict.openTo.join(' or ')}.`,
      impact: 'Any web page that the user visits can call it.',
      fix: 'Answer 403 first thing unless Host is loopback and Origin is absent or the same. The routes of dsh-plugin-kit/host do.',
      trace: site,
    },
  ];
}

export default defineLiveContract({
  id: 'route/refuses-foreign',
  title: 'Routes refuse a foreign Origin or Host',
  explanation: `The host guards its own API, but not a route from \`webServer.register\`, even one under \`/api/\`. Each of the
plugin's routes gets a GET and a POST with a foreign \`Origin\`, and again with a foreign \`Host\`. It must serve neither, and
answer 401, 403, or an error that the page's own request does not get. A prefix route that answers 404 at its base is tried at
the paths that the plugin's scripts name.`,
  stage: 'exercised',
  async check({ host, plugin, routes }) {
    if (routes.length === 0) return { skipped: 'The plugin has no routes.' };
    const verdicts = await Promise.all(routes.map((route) => judgeRoute(host, plugin, route, routes)));
    // The code behind a guard runs too, and what any handler has started must be there for the later contracts.
    await Promise.all(routes.map((route) => askRoute(host, route, 'GET', { origin: host.url }, OWN_REQUEST_MS)));
    await host.settle();
    const findings = routes.flatMap(({ site }, index) => findingsOf(verdicts[index], site));
    const unreached = routes.find((_route, index) => !verdicts[index]);
    if (findings.length > 0 || !unreached) return findings;
    return { skipped: `No request to ${unreached.path} reached a handler, so its guard was not tried.` };
  },
});
