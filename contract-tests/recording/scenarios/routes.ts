import type { ServerResponse } from 'node:http';
import { askRoute, FOREIGN_HEADERS } from '../../checks/live/foreign-request.ts';
import type { TestHost } from '../../harness/test-host.ts';
import type { Scenario } from '../scenario.ts';

const BASE = '/api/plugins/fixture';

interface RouteContext {
  webServer: {
    register(route: {
      kind: string;
      path: string;
      handler(request: unknown, response: ServerResponse): void;
    }): () => void;
  };
}

/** Runs in the host, and registers routes as a plugin with no SDK does. Says whether a second claim throws. */
function registerRoutes({ webServer }: RouteContext, base: string): boolean {
  const serve = (kind: string, path: string, answer: () => string): (() => void) =>
    webServer.register({ kind, path: base + path, handler: (_request, response) => response.end(answer()) });

  serve('prefix', '/open', () => 'the prefix route');
  serve('exact', '/open/both', () => 'the exact route');
  serve('exact', '/throws', () => {
    throw new Error('A fault on purpose.');
  });
  const release = serve('exact', '/handed-over', () => 'the first owner');
  release();
  serve('exact', '/handed-over', () => 'the successor');
  release();
  try {
    serve('prefix', '/open', () => 'a rival');
    return false;
  } catch {
    return true;
  }
}

/** The status, with the route that answered if it is one of ours. */
async function describe(answer: Promise<Response>): Promise<string> {
  const response = await answer;
  const text = await response.text();
  return text.startsWith('the ') ? `${response.status} from ${text}` : String(response.status);
}

async function askAsStrangers(host: TestHost, path: string): Promise<Record<string, string>> {
  const ask = async (headers: Record<string, string>): Promise<string> =>
    String(await askRoute(host, { kind: 'exact', path }, 'POST', headers));
  return {
    'own page': await ask({ origin: host.url }),
    'no login': await ask({ cookie: '' }),
    'foreign Origin': await ask(FOREIGN_HEADERS.Origin),
    'foreign Host': await ask(FOREIGN_HEADERS.Host),
  };
}

export const routes: Scenario = {
  name: 'routes',
  async run(host) {
    const isRefused = await host.evaluate(registerRoutes, BASE);
    const facts = {
      'plugin route': await askAsStrangers(host, `${BASE}/open`),
      'unknown method of the host': await askAsStrangers(host, '/api/fixture/unknown'),
      'below a prefix': await describe(host.fetch(`${BASE}/open/below`)),
      'exact and prefix match': await describe(host.fetch(`${BASE}/open/both`)),
      'handler throws': await describe(host.fetch(`${BASE}/throws`)),
      'old disposer called again': await describe(host.fetch(`${BASE}/handed-over`)),
      'path registered twice': isRefused ? 'throws' : 'is accepted',
    };
    return { facts };
  },
};
