import type { PackedPlugin } from '../../../sdk/tooling/packed-plugin.ts';
import type { Route } from '../../harness/probe/protocol.ts';
import type { TestHost } from '../../harness/test-host.ts';
import { textIn } from '../static/analysis/packed-text.ts';
import { askRoute, CROSS_SITE, FOREIGN_HEADERS, type Answer, type Method } from './foreign-request.ts';

type Sender = keyof typeof FOREIGN_HEADERS;

/** `unreached`: the request met no handler, so it says nothing about a guard. */
type Guarding = 'open' | 'guarded' | 'unreached';

/** The address at which a route was judged, and the foreign headers that it lets in there. */
export interface RouteVerdict {
  path: string;
  openTo: Sender[];
}

const REFUSALS = new Set<Answer>([401, 403, 421, 'dropped']);
/** A path in quotes, or at the end of a template. */
const PATH_LITERAL = /['"`}](\/\w[\w./-]{0,100})['"`?]/g;
const MAX_SUBPATHS = 100;

function isServed(answer: Answer): boolean {
  return answer === 'silent' || (typeof answer === 'number' && answer < 400);
}

async function guardingOf(host: TestHost, route: Route, sender: Sender, methods: Method[]): Promise<Guarding> {
  const ask = (headers: Record<string, string>): Promise<Answer[]> =>
    Promise.all(methods.map((method) => askRoute(host, route, method, headers)));
  const isCrossSite = sender === 'Origin' && route.kind !== 'upgrade';
  const foreign = await ask({ ...FOREIGN_HEADERS[sender], ...(isCrossSite && CROSS_SITE) });
  if (foreign.some(isServed)) return 'open';
  // A 405 for one method beside a 403 for the other is a guard behind a method check.
  if (foreign.some((answer) => REFUSALS.has(answer))) return 'guarded';
  // Some guards answer 400 or 404. Only the page's own request tells them from a handler's answer.
  if (String(await ask({ origin: host.url })) !== String(foreign)) return 'guarded';
  if (foreign.every((answer) => answer === 405)) {
    return methods.includes('POST') ? guardingOf(host, route, sender, ['PUT', 'DELETE']) : 'unreached';
  }
  return route.kind === 'prefix' && foreign.every((answer) => answer === 404 || answer === 405) ? 'unreached' : 'open';
}

async function judgeAddress(host: TestHost, route: Route): Promise<RouteVerdict | undefined> {
  const openTo: Sender[] = [];
  for (const sender of ['Origin', 'Host'] as const) {
    const guarding = await guardingOf(host, route, sender, route.kind === 'upgrade' ? ['GET'] : ['GET', 'POST']);
    if (guarding === 'unreached') return undefined;
    if (guarding === 'open') openTo.push(sender);
  }
  return { path: route.path, openTo };
}

/** Addresses under a prefix that the plugin's scripts spell out, whole or as an ending. */
function subpathsOf({ files }: PackedPlugin, prefix: string): string[] {
  const scripts = [...files.keys()].filter((path) => /\.[cm]?js$/.test(path));
  const literals = scripts.flatMap((path) => [...(textIn(files, path) ?? '').matchAll(PATH_LITERAL)]);
  const paths = literals.map(([, path = '']) => path).filter((path) => path !== prefix);
  const whole = paths.filter((path) => path.startsWith(`${prefix}/`));
  const endings = paths.filter((path) => !path.startsWith(`${prefix}/`)).map((path) => prefix + path);
  return [...new Set([...whole, ...endings])].slice(0, MAX_SUBPATHS);
}

/** Finds out whether a route refuses other sites. Undefined if no address of it could be found that has a handler. */
export async function judgeRoute(
  host: TestHost,
  plugin: PackedPlugin,
  route: Route,
  others: Route[],
): Promise<RouteVerdict | undefined> {
  let verdict = await judgeAddress(host, route);
  if (verdict || route.kind !== 'prefix') return verdict;
  for (const path of subpathsOf(plugin, route.path)) {
    if (others.some((other) => other.path === path)) continue;
    verdict = (await judgeAddress(host, { ...route, path })) ?? verdict;
    if (verdict?.openTo.length) break;
  }
  return verdict;
}
