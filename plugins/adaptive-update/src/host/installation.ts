import { createHash } from 'node:crypto';
import { existsSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import type { Launch } from '../state/control.ts';
import { type Dsh, required } from './dsh.ts';

export interface Installation {
  /** The script that is running, with links resolved. */
  script: string;
  /** The Git checkout that holds it, unless DSH was installed as a package. */
  checkout: string | undefined;
  dshHome: string;
  /** One for each pair of checkout and home. */
  stateDir: string;
}

function realPath(path: string): string {
  const absolute = resolve(path.replace(/^~(?=$|[/\\])/, () => homedir()));
  return existsSync(absolute) ? realpathSync.native(absolute) : absolute;
}

export function isInside(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return !isAbsolute(way) && way.split(sep)[0] !== '..';
}

function findCheckout(script: string): string | undefined {
  for (let folder = dirname(script); folder !== dirname(folder); folder = dirname(folder)) {
    if (!existsSync(join(folder, '.git'))) continue;
    // A package installed inside some repository does not make that repository DSH's source.
    return relative(folder, script).split(sep).includes('node_modules') ? undefined : folder;
  }
  return undefined;
}

/** State goes beside DSH Home by default: a restore leaves it alone, and reflinks and hard links can reach it. */
export function findInstallation(stateRoot: string | undefined): Installation {
  const script = realPath(process.argv[1] ?? process.execPath);
  const checkout = findCheckout(script);
  const dshHome = realPath(process.env.DSH_HOME?.trim() || '~/.dsh');
  const key = createHash('sha256')
    .update(`${checkout ?? script}\0${dshHome}`)
    .digest('hex')
    .slice(0, 12);
  // In the checkout, the state would be an untracked folder that blocks every update.
  const neighbour = checkout !== undefined && isInside(checkout, dshHome) ? checkout : dshHome;
  return { script, checkout, dshHome, stateDir: join(realPath(stateRoot ?? `${neighbour}.adaptive-update`), key) };
}

/** The command that is running, kept on its port and from opening a second browser tab. */
export function currentLaunch(dsh: Dsh): Launch {
  const [execPath = process.execPath, entry = '', ...given] = process.argv;
  const isReplaced = (arg: string, index: number): boolean =>
    /^--(no-open$|port(=|$))/.test(arg) || given[index - 1] === '--port';
  const args = [
    ...given.filter((arg, index) => !isReplaced(arg, index)),
    '--no-open',
    '--port',
    String(required(dsh, 'webServer').port),
  ];
  return { execPath, execArgv: process.execArgv, entry, args, cwd: process.cwd() };
}

/** The environment DSH inherited. What it added from `.env` files would outrank saved credentials if passed on. */
export function launchEnvironment(dsh: Dsh): NodeJS.ProcessEnv {
  const layers = dsh.get('launchEnvironment');
  const isFromFile = (name: string): boolean =>
    layers !== undefined &&
    !layers.getFrom(name, ['process']) &&
    Boolean(layers.getFrom(name, ['project-env', 'user-env']));
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => !isFromFile(name)));
}
