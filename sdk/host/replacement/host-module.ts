import { realpathSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';

/** The CLI depends on none of the packages that we load. Only an install that hoists them lets it see them. */
const BASE_BUNDLE = '@deepseek-ai/dsh-base';

/** A package of the host, and the file from which the search for it started. */
export interface HostModule<Exports> {
  anchor: string;
  exports: Exports;
}

/**
 * Loads the running host's copy of a package. A nearer copy may be another version, so each candidate has to pass
 * `isRunning`.
 */
export async function loadHostModule<Exports>(
  name: string,
  isRunning: (exports: Exports) => boolean,
): Promise<HostModule<Exports>> {
  let failure: unknown;
  for (const findAnchor of anchors()) {
    try {
      const anchor = findAnchor();
      const exports = await importFrom<Exports>(anchor, name);
      if (isRunning(exports)) return { anchor, exports };
    } catch (error) {
      failure ??= error;
    }
  }
  throw new Error(`the copy of ${name} that the host runs was not found`, { cause: failure });
}

export async function importFrom<Exports>(anchor: string, name: string): Promise<Exports> {
  return (await import(pathToFileURL(resolveFrom(anchor, name)).href)) as Exports;
}

export function resolveFrom(anchor: string, name: string): string {
  return createRequire(anchor).resolve(name);
}

/** The host's base bundle and entry script; the installed plugin, which the host lends its packages; Desktop's archive. */
function anchors(): (() => string)[] {
  const { argv, resourcesPath } = process as typeof process & { resourcesPath?: string };
  const desktop = resourcesPath === undefined ? [] : ['app.asar', 'app'].map((app) => join(resourcesPath, app));
  const entryScript = (): string => realpathSync(argv[1] ?? '');
  return [
    () => resolveFrom(entryScript(), BASE_BUNDLE),
    entryScript,
    () => import.meta.url,
    ...desktop.map((folder) => () => join(folder, 'dsh', 'package.json')),
  ];
}
