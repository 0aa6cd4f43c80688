import type { IncomingMessage, ServerResponse } from 'node:http';

type RouteTable = ReadonlyMap<string, unknown>;

export interface WebRoute {
  kind: 'exact' | 'prefix';
  path: string;
  handler: (request: IncomingMessage, response: ServerResponse) => void | Promise<void>;
}

export interface Router extends RouteTables {
  register(route: WebRoute): () => void;
}

/** The host's private tables. Where they are missing, its own check for an identical route is all there is. */
interface RouteTables {
  exact?: RouteTable;
  prefixes?: RouteTable;
}

/** Prefixes that exist to have longer ones beneath them. */
export const SHARED_PREFIXES = ['/api', '/api/plugins', '/plugins'];

/**
 * Registers a prefix route unless another owner answers one of `urls`, which the host would allow silently.
 * The release works once, and only on this registration: the host's disposer deletes whoever holds the path.
 */
export function claimRoute(server: Router, route: WebRoute, urls: string[], fetchRoutes?: RouteTable): () => void {
  // A Fetch route lives inside the host's `/api` route, so our longer prefix would take it whatever its name.
  const beneath = [...(fetchRoutes?.keys() ?? [])].find((url) => isUnder(route.path, url));
  const held = heldRoute(server, urls) ?? beneath;
  if (held !== undefined) throw new Error(`another plugin holds ${held}. Disable or remove it, then restart DSH.`);

  let unregister: (() => void) | undefined = server.register(route);
  const registration = server.prefixes?.get(route.path);
  return () => {
    if (server.prefixes?.get(route.path) === registration) unregister?.();
    unregister = undefined;
  };
}

function heldRoute({ exact, prefixes }: RouteTables, urls: string[]): string | undefined {
  const owned = [...(prefixes?.keys() ?? [])].filter((prefix) => prefix !== '' && !SHARED_PREFIXES.includes(prefix));
  const covering = owned.find((prefix) => urls.some((url) => isUnder(prefix, url)));
  return covering ?? urls.find((url) => exact?.has(url));
}

function isUnder(prefix: string, url: string): boolean {
  return `${url}/`.startsWith(`${prefix}/`);
}
