// A plugin for the agent's own process: three file tools, on the listed files only.
import { writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { GUARDED_FILE, inPrivateHome, readJob } from './job.ts';

const TOOLS = ['read', 'edit', 'write'];

interface Tools {
  restrict(filter: { allow: string[] }): void;
  guard(deny: (call: { name: string; arguments?: { file_path?: unknown } }) => string | undefined): void;
}

interface Context {
  tools: Tools;
  on(event: 'agent/created', listener: (created: { agent: { ctx: Context } }) => void): void;
}

export const name = 'adaptive-update-guard';
export const inject = ['tools'];

export function apply(ctx: Context): void {
  const { worktree, scope } = readJob();
  const allowed = new Set(scope.map((file) => resolve(worktree, file)));

  // Hides the other tools, whichever ones a customised product adds.
  ctx.on('agent/created', ({ agent }) => agent.ctx.tools.restrict({ allow: TOOLS }));

  ctx.tools.guard((call) => {
    if (!TOOLS.includes(call.name)) return `This task has only the tools ${TOOLS.join(', ')}.`;
    const path = String(call.arguments?.file_path);
    // After a link, ".." leads somewhere else than `resolve` says.
    const isAllowed = !path.split(/[\\/]/).includes('..') && allowed.has(resolve(worktree, path));
    return isAllowed ? undefined : `${path} is not one of your files.`;
  });
  writeFileSync(inPrivateHome(GUARDED_FILE), '');
}
