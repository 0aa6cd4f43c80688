import type { EventEmitter } from 'node:events';
import { record } from './ledger.ts';
import type { Route } from './protocol.ts';
import { spy, type Call } from './spy.ts';
import { watchListeners } from './watch-node.ts';

type Registration = Call<unknown, () => void>;

const routes = new Set<Route>();
const watched = new WeakSet<object>();

function releasing(dispose: () => void, onRelease: () => void): () => void {
  return () => {
    onRelease();
    dispose();
  };
}

function noteRoute(kind: Route['kind'], { args, result, caller }: Registration): () => void {
  const own = caller && !caller.awaiting ? caller : undefined;
  const route: Route = { kind, path: (args[0] as Route).path, site: own?.site };
  routes.add(route);
  if (own) record({ kind: 'route', label: `${kind} ${route.path}`, caller: own, isAlive: () => routes.has(route) });
  return releasing(result, () => routes.delete(route));
}

function noteTransform({ result, caller }: Registration): () => void {
  if (!caller || caller.awaiting) return result;
  let installed = true;
  record({ kind: 'page transform', label: 'webServer.tapIndex', caller, isAlive: () => installed });
  return releasing(result, () => {
    installed = false;
  });
}

/** Records every route, the host's too. The web server ties none of them to the plugin that registered it. */
export function watchRoutes(webServer: { server?: EventEmitter }): void {
  const prototype = Object.getPrototypeOf(webServer) as object;
  if (watched.has(prototype)) return;
  watched.add(prototype);
  spy(prototype, 'register', (call: Registration) => noteRoute((call.args[0] as Route).kind, call));
  spy(prototype, 'registerUpgrade', (call: Registration) => noteRoute('upgrade', call));
  spy(prototype, 'tapIndex', noteTransform);
  if (webServer.server) watchListeners(webServer.server, 'webServer.server');
}

export function liveRoutes(): Route[] {
  return [...routes];
}
