import { mkdirSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { pnpmCli } from '../../sdk/tooling/pnpm.ts';
import { createScratch } from '../../sdk/tooling/scratch.ts';

/** A throw-away place for `dsh` to run, and the only environment that it gets. */
export interface IsolatedHome extends Disposable {
  /** The scratch folder that holds the others. */
  root: string;
  dshHome: string;
  /** An empty folder for sessions to work in. */
  workspace: string;
  env: Record<string, string>;
}

/** What programs need to start at all. No key, token or proxy of the user's reaches a host. */
const INHERITED = /^(LANG|LC_\w+|TZ|SHELL|USER|USERNAME|SystemRoot|SystemDrive|windir|ComSpec|PATHEXT|ProgramFiles)$/i;

/** The notice that would otherwise cover the page counts as read. */
const SETTINGS = 'ui-onboarding:\n  welcomeNoticeVersion: 2026-08-13.1\n';

/** `dsh plugin` runs whichever `pnpm` is on the PATH. The paths travel as variables, so they need no quoting. */
function writePnpmShims(folder: string): void {
  writeFileSync(join(folder, 'pnpm'), '#!/bin/sh\nexec "$KIT_NODE" "$KIT_PNPM" "$@"\n', { mode: 0o755 });
  writeFileSync(join(folder, 'pnpm.cmd'), '@"%KIT_NODE%" "%KIT_PNPM%" %*\r\n');
}

/**
 * Makes a scratch `HOME` and `DSH_HOME`, with a dummy key, telemetry off, and model and search aimed at `modelUrl`.
 *
 * @example
 * using home = createIsolatedHome(model.url);
 * spawn(process.execPath, [runtime.cli, '--profile', 'headless', 'hi'], { env: home.env, cwd: home.workspace });
 */
export function createIsolatedHome(modelUrl: string): IsolatedHome {
  const scratch = createScratch('host');
  const folder = (name: string): string => {
    const path = join(scratch.path, name);
    mkdirSync(path);
    return path;
  };
  const [home, dshHome, temporary, shims] = [folder('home'), folder('dsh'), folder('tmp'), folder('bin')];
  writePnpmShims(shims);
  writeFileSync(join(dshHome, 'settings.yaml'), SETTINGS);
  const inherited = Object.entries(process.env).filter(([name]) => INHERITED.test(name)) as [string, string][];
  const env = {
    ...Object.fromEntries(inherited),
    PATH: [shims, dirname(process.execPath), process.env.PATH].join(delimiter),
    KIT_NODE: process.execPath,
    KIT_PNPM: pnpmCli(),
    HOME: home,
    USERPROFILE: home,
    APPDATA: home,
    LOCALAPPDATA: home,
    TMPDIR: temporary,
    TEMP: temporary,
    TMP: temporary,
    DSH_HOME: dshHome,
    DSH_TELEMETRY_DISABLED: '1',
    DEEPSEEK_API_KEY: 'dsh-kit-dummy-key',
    DEEPSEEK_BASE_URL: modelUrl,
    // The search row ignores the variable above.
    DEEPSEEK_SEARCH_BASE_URL: modelUrl,
  };
  return {
    root: scratch.path,
    dshHome,
    workspace: folder('workspace'),
    env,
    [Symbol.dispose]: scratch[Symbol.dispose],
  };
}
