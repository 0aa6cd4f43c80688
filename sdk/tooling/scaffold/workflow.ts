import { readFileSync } from 'node:fs';
import { kitPath } from '../kit-paths.ts';
import type { PackageManager } from '../package-manager.ts';
import { fillTokens, selectSections } from './render.ts';

export const WORKFLOW_PATH = '.github/workflows/dsh-plugin.yml';

export interface WorkflowPlan {
  name: string;
  hosts: string[];
  manager: PackageManager;
  /** Whether the repository has a lockfile. */
  locked: boolean;
  /** Whether "packageManager" names pnpm's version. The set-up action refuses a second one. */
  pinned: boolean;
  /** Whether there are vitest tests to shard. */
  vitest: boolean;
  contractTest: string;
  /** The plugin's folder inside a monorepo. */
  folder?: string;
}

const COMMANDS = {
  npm: { exec: 'npx --no --', locked: 'npm ci', unlocked: 'npm install' },
  pnpm: { exec: 'pnpm exec', locked: 'pnpm install --frozen-lockfile', unlocked: 'pnpm install' },
};

/** The GitHub Actions workflow that tests a plugin on each host. */
export function renderWorkflow({
  name,
  hosts,
  manager,
  locked,
  pinned,
  vitest,
  contractTest,
  folder,
}: WorkflowPlan): string {
  const commands = COMMANDS[manager];
  const flags = { pnpm: manager === 'pnpm', unpinned: !pinned, locked, vitest, nested: folder !== undefined };
  return fillTokens(selectSections(readFileSync(kitPath('templates', 'workflow.yml'), 'utf8'), flags), {
    // A JSON string is also a YAML string.
    TITLE: JSON.stringify(`${name} on DSH`),
    FOLDER: JSON.stringify(folder ?? '.'),
    HOSTS: hosts.join(', '),
    MANAGER: manager,
    INSTALL: locked ? commands.locked : commands.unlocked,
    EXEC: commands.exec,
    CONTRACT_TEST: contractTest,
  });
}
