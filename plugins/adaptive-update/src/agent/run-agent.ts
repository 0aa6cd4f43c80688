import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { UpdateError } from '../state/cause.ts';
import type { ModelAccess } from '../state/control.ts';
import { exists, remove } from '../state/durable.ts';
import { programPath } from '../state/paths.ts';
import { runCommand } from '../worker/command.ts';
import { askStartingHost } from '../worker/hosts.ts';
import type { Update } from '../worker/update.ts';
import { type AgentJob, GUARDED_FILE, JOB_FILE } from './job.ts';

/** What Node needs to run and to reach the model. No other variable is passed on, so no other credential is. */
const PASSED_VARIABLES =
  /^(PATH|PATHEXT|SYSTEMROOT|COMSPEC|TE?MP|TMPDIR|LANG|LC_\w+|TZ|NODE_(OPTIONS|EXTRA_CA_CERTS|USE_\w+|COMPILE_CACHE)|SSL_CERT_\w+|(HTTPS?|ALL|NO)_PROXY|DEEPSEEK_(SEARCH_)?BASE_URL)$/i;

/** The guard would deny these too. Off, they add nothing to the prompt and make no request of their own. */
const DISABLED_ROWS = [
  'agent-instructions',
  'session-title-llm',
  'skill-filesystem',
  'tool-bash',
  'tool-fs-search',
  'tool-goal',
  'tool-jobs',
  'tool-pwsh',
  'tool-ralph',
  'tool-skill',
  'tool-subagent',
  'tool-subagent-fork',
  'tool-web',
  'tool-workflow',
  'web-search-deepseek',
];

/** Returns the overlay's path. JSON is YAML, so DSH reads these files as they are. */
async function writePrivateHome(update: Update, job: AgentJob, access: ModelAccess): Promise<string> {
  const home = update.work.agentHome;
  const { provider, model } = update.journal.settings;
  const guard = { id: 'adaptive-update-guard', name: pathToFileURL(programPath(update.stateDir, 'agent-guard')).href };
  const files = {
    [JOB_FILE]: job,
    'settings.yaml': { ...access.settings, 'agent-default-model': { provider, model } },
    'overlay.yml': [
      { id: 'agent-default-model', config: { provider, model } },
      ...DISABLED_ROWS.map((id) => ({ id, disabled: true })),
      { insert: [guard] },
    ],
  };
  await remove(home);
  await mkdir(home, { recursive: true, mode: 0o700 });
  for (const [name, content] of Object.entries(files)) await writeFile(join(home, name), JSON.stringify(content));
  return join(home, 'overlay.yml');
}

/** Runs one headless agent from the stable release on the candidate. Its credential never touches the disk. */
export async function runAgent(update: Update, scope: string[], task: string, timeoutMs?: number): Promise<void> {
  const { work } = update;
  const { launch } = update.journal;
  const access = await askStartingHost(update, 'modelAccess');
  const env = {
    ...Object.fromEntries(Object.entries(update.env).filter(([name]) => PASSED_VARIABLES.test(name))),
    HOME: work.agentHome,
    USERPROFILE: work.agentHome,
    DSH_HOME: work.agentHome,
    DSH_TELEMETRY_DISABLED: '1',
    [access.credential.name]: access.credential.value,
  };
  try {
    const overlay = await writePrivateHome(update, { worktree: work.candidate, scope, task }, access);
    const preload = pathToFileURL(programPath(update.stateDir, 'agent-start')).href;
    const node = [launch.execPath, ...launch.execArgv, '--import', preload];
    const command = [...node, launch.entry, '--profile', 'headless', '--patch', overlay];
    const { failure, output } = await runCommand(update, command, { cwd: launch.cwd, env, timeoutMs });
    if (failure) throw new UpdateError('agent-failed', `The agent ${failure}.\n${output}`);
    if (!exists(join(work.agentHome, GUARDED_FILE))) {
      throw new UpdateError('agent-failed', `This DSH did not load the guard on the agent's tools.\n${output}`);
    }
  } finally {
    await remove(work.agentHome);
  }
}
