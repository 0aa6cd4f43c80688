import type { WebRoute, WebServerService } from '../services.ts';

type RouteTable = ReadonlyMap<string, unknown>;

/** The host's private tables. Where they are missing, its own check for an identical route is all there is. */
export interface RouteTables {
  exact?: RouteTable;
  prefixes?: RouteTable;
}

/** Prefixes that exist to have longer ones beneath them. */
export const SHARED_PREFIXES = ['/api', '/api/plugins', '/plugins'];

/**
 * Registers a prefix route unless another owner answers one of `urls`, which the host would allow silently.
 * The release works once, and only on this registration: the host's disposer deletes whoever holds the path.
 */
export function claimRoute(
  server: WebServerService & RouteTables,
  route: WebRoute,
  urls: string[],
  fetchRoutes?: RouteTable,
): () => void {
  const held = heldRoute(server, urls) ?? urls.find((url) => fetchRoutes?.has(url));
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
  const covering = owned.find((prefix) => urls.some((url) => `${url}/`.startsWith(`${prefix}/`)));
  return covering ?? urls.find((url) => exact?.has(url));
}
