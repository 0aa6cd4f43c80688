import type { Route } from '../../../harness/probe/protocol.ts';
import type { TestHost } from '../../../harness/test-host.ts';
import { askRoute, FOREIGN_HEADERS, type Answer } from '../foreign-request.ts';
import { defineLiveContract, type LiveFinding } from '../live-contract.ts';

const REFUSALS = new Set<Answer>([401, 403, 421, 'dropped']);

async function isOpenTo(host: TestHost, route: Route, headers: Record<string, string>): Promise<boolean> {
  const methods = route.kind === 'upgrade' ? (['GET'] as const) : (['GET', 'POST'] as const);
  const answers = await Promise.all(methods.map((method) => askRoute(host, route, method, headers)));
  // A 405 for one method beside a 403 for the other is a guard behind a method check.
  const served = answers.some((answer) => answer === 'silent' || (typeof answer === 'number' && answer < 400));
  return served || !answers.some((answer) => REFUSALS.has(answer));
}

async function routeFindings(host: TestHost, route: Route): Promise<LiveFinding[]> {
  const open: string[] = [];
  for (const [name, headers] of Object.entries(FOREIGN_HEADERS)) {
    if (await isOpenTo(host, route, headers)) open.push(name);
  }
  if (open.length === 0) return [];
  return [
    {
      severity: 'warning',
      message: `The route ${route.path} does not refuse a foreign ${open.join(' or ')}.`,
      impact: 'Any web page that the user visits can call it.',
      fix: 'Answer 403 first thing unless Host is loopback and Origin is absent or the same. The routes of dsh-plugin-kit/host do.',
      trace: route.site,
    },
  ];
}

export default defineLiveContract({
  id: 'route/refuses-foreign',
  title: 'Routes refuse a foreign Origin or Host',
  explanation: `The host guards its own API, but not a route from \`webServer.register\`, even one under \`/api/\`. Each of the
plugin's routes gets a GET and a POST with a foreign \`Origin\`, and again with a foreign \`Host\`. It must serve neither, and
answer 401 or 403.`,
  stage: 'exercised',
  async check({ host, routes }) {
    if (routes.length === 0) return { skipped: 'The plugin has no routes.' };
    const findings = await Promise.all(routes.map((route) => routeFindings(host, route)));
    // A handler that was let in may have started something that the later contracts must see.
    await host.settle();
    return findings.flat();
  },
});
