// The launcher imports this file before any dependency is installed, so it uses only `node:` modules.
import { statSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';

/** What to tell someone whose machine has no browser. */
export const HOW_TO_GET_A_BROWSER =
  'Install Chromium, Chrome or Edge (on Debian: apt-get install chromium), or set DSH_KIT_BROWSER to its executable.';

const COMMANDS = [
  'chromium',
  'chromium-browser',
  'google-chrome',
  'google-chrome-stable',
  'microsoft-edge',
  'microsoft-edge-stable',
];
const MAC_APPS = ['Chromium', 'Google Chrome', 'Microsoft Edge'];
const WINDOWS_APPS = [
  ['Chromium', 'Application', 'chrome.exe'],
  ['Google', 'Chrome', 'Application', 'chrome.exe'],
  ['Microsoft', 'Edge', 'Application', 'msedge.exe'],
];

/**
 * The executable of an installed Chromium, Chrome or Edge. `DSH_KIT_BROWSER` names one by path or command, and is an
 * error if it names nothing: quietly using another browser would test the wrong thing.
 *
 * @example
 * const hasBrowser = findBrowser() !== undefined;
 */
export function findBrowser(
  env: NodeJS.ProcessEnv = process.env,
  platform: NodeJS.Platform = process.platform,
): string | undefined {
  const chosen = env.DSH_KIT_BROWSER?.trim();
  if (!chosen) return usualPlaces(env, platform).find(isFile);

  const found = [resolve(chosen), ...onPath(chosen, env)].find(isFile);
  if (found === undefined) {
    throw new Error(`DSH_KIT_BROWSER is "${chosen}", which is neither a file nor a command on PATH.`);
  }
  return found;
}

function usualPlaces(env: NodeJS.ProcessEnv, platform: NodeJS.Platform): string[] {
  if (platform === 'win32') {
    const roots = [env.LOCALAPPDATA, env.PROGRAMFILES, env['PROGRAMFILES(X86)']].filter((root) => root !== undefined);
    return WINDOWS_APPS.flatMap((app) => roots.map((root) => join(root, ...app)));
  }
  const commands = COMMANDS.flatMap((command) => onPath(command, env));
  if (platform !== 'darwin') return commands;

  const folders = env.HOME ? ['/Applications', join(env.HOME, 'Applications')] : ['/Applications'];
  const apps = MAC_APPS.flatMap((app) => folders.map((folder) => join(folder, `${app}.app/Contents/MacOS`, app)));
  return [...apps, ...commands];
}

function onPath(command: string, env: NodeJS.ProcessEnv): string[] {
  const folders = (env.PATH ?? '').split(delimiter).filter((folder) => folder !== '');
  return folders.map((folder) => join(folder, command));
}

function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    // PATH may list a folder that is missing or unreadable.
    return false;
  }
}
