import { realpathSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';

/** A package of the host, and the file it was loaded from. */
export interface HostModule<Exports> {
  file: string;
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
  for (const anchor of anchors()) {
    try {
      const found = await importFrom<Exports>(anchor(), name);
      if (isRunning(found.exports)) return found;
    } catch (error) {
      failure ??= error;
    }
  }
  throw new Error(`the copy of ${name} that the host runs was not found`, { cause: failure });
}

export async function importFrom<Exports>(anchor: string, name: string): Promise<HostModule<Exports>> {
  const file = createRequire(anchor).resolve(name);
  return { file, exports: (await import(pathToFileURL(file).href)) as Exports };
}

/** The host's entry script; the installed plugin, which the host lends its packages; Desktop's archive. */
function anchors(): (() => string)[] {
  const { argv, resourcesPath } = process as typeof process & { resourcesPath?: string };
  const desktop = resourcesPath === undefined ? [] : ['app.asar', 'app'].map((app) => join(resourcesPath, app));
  return [
    () => realpathSync(argv[1] ?? ''),
    () => import.meta.url,
    ...desktop.map((folder) => () => join(folder, 'dsh', 'package.json')),
  ];
}
