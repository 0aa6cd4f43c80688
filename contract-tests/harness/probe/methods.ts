import { runInThisContext } from 'node:vm';
import { allFibers, importFromHost, type Context } from './cordis.ts';
import { drain, expectNextRounds, setLoading } from './drain.ts';
import { expectEndings, liveResources } from './ledger.ts';
import type { ProbeMethods } from './protocol.ts';
import { reportRows, setEnabled } from './rows.ts';
import { liveRoutes } from './watch-routes.ts';

interface Sessions {
  list(): object[];
  flush(session: object): Promise<unknown>;
}

async function flushSessions(root: Context): Promise<void> {
  const sessions = root.get('sessions') as Sessions | undefined;
  // A flush that fails shows up when the session is loaded again.
  await Promise.allSettled(sessions?.list().map((session) => sessions.flush(session)) ?? []);
}

function isInTurn(root: Context): boolean {
  const agents = root.get('agents') as { list(): { status: string }[] } | undefined;
  return agents?.list().some(({ status }) => status === 'running') ?? false;
}

export function probeMethods(root: Context): ProbeMethods {
  return {
    async evaluate(source, argument): Promise<unknown> {
      const run = runInThisContext(`(${source})`) as (...args: unknown[]) => unknown;
      return await run(root, argument, importFromHost);
    },
    rows: (packageName) => reportRows(root, packageName),
    async setEnabled(packageName, enabled): Promise<void> {
      setLoading(enabled);
      await setEnabled(root, packageName, enabled).finally(() => setLoading(false));
      if (!enabled) expectEndings();
    },
    resources: liveResources,
    routes: liveRoutes,
    async settle({ turns, loops } = {}): Promise<void> {
      const isWaitingForTurn = (): boolean => turns === true && isInTurn(root);
      await drain(isWaitingForTurn);
      if (loops && expectNextRounds()) await drain(isWaitingForTurn);
      await flushSessions(root);
    },
    loadedPackages(): string[] {
      const names = allFibers(root).flatMap((fiber) => fiber.entry?.options.name ?? []);
      return [...new Set(names)].filter((name) => name.startsWith('@deepseek-ai/'));
    },
  };
}
