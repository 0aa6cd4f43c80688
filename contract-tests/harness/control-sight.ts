import { readPage } from './page-modules.ts';
import type { TestHost } from './test-host.ts';
import type { TestSession } from './test-session.ts';
import type { Turn } from './turn.ts';

/** Runs in the host. */
async function hasPatchParser(
  _ctx: unknown,
  _argument: undefined,
  importFromHost: <Module>(specifier: string) => Promise<Module>,
): Promise<boolean> {
  return 'loadOverlayPatches' in (await importFromHost<object>('@deepseek-ai/dsh-app-boot'));
}

/**
 * Throws unless the kit can see what it judges plugins by. On a host that has moved one of these, a contract would
 * otherwise pass every plugin or blame them all.
 */
export async function assertKitSees(host: TestHost, session: TestSession, standardTurn: Turn): Promise<void> {
  const sights = {
    'which session a model request is for': session.requests.length > 0,
    'the result of a tool call': standardTurn.toolResults.length > 0,
    'the routes of the web server': (await host.routes()).length > 0,
    "the page's list of client modules": (await readPage(host)).modules !== undefined,
    "the host's parser for patch files": await host.evaluate(hasPatchParser),
  };
  const unseen = Object.entries(sights).flatMap(([sight, isSeen]) => (isSeen ? [] : sight));
  if (unseen.length > 0) throw new Error(`The kit cannot find ${unseen.join(', or ')}.`);
}
