import { createHash } from 'node:crypto';
import { existsSync, realpathSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { KitError } from '../../sdk/contracts/kit-error.ts';
import { cachePath } from '../../sdk/tooling/kit-paths.ts';
import { cachedVersionHolding, ensureCacheDir, openCachedHost } from './host-cache.ts';
import type { HostRuntime } from './host-runtime.ts';
import { identifyHost, readPartManifest } from './identify-host.ts';
import { cliPackage } from './part-names.ts';

const nameAHost = `Name an exact version such as 0.1.0-rc.8, or a folder in which ${cliPackage} is installed.`;

function isCliPackage(dir: string): boolean {
  return existsSync(join(dir, 'package.json')) && readPartManifest(dir).name === cliPackage;
}

function candidatesFor(path: string): string[] {
  // The `dsh` command: a link to lib/bin.js, or a shim in node_modules/.bin or, on Windows, in the global prefix.
  if (statSync(path).isFile()) {
    const above = dirname(dirname(path));
    return [above, join(above, cliPackage), join(dirname(path), 'node_modules', cliPackage)];
  }
  // A project, a node_modules folder, a global prefix, the package itself.
  return [...['node_modules', '.', 'lib/node_modules'].map((inside) => join(path, inside, cliPackage)), path];
}

function assertNotAsar(path: string): void {
  const archive = /^.*?\.asar(?=$|[\\/])/i.exec(path)?.[0];
  // An archive that was extracted may have kept its name.
  if (!archive || statSync(archive, { throwIfNoEntry: false })?.isDirectory()) return;
  throw new KitError(
    'usage',
    `${archive} is an ASAR archive. DSH Desktop keeps its runtime there, and only Electron can run code from it.`,
    'Name the DSH version that your Desktop app runs instead of its path, and the kit installs that version.',
  );
}

function findCliPackage(path: string): string {
  assertNotAsar(path);
  if (!existsSync(path)) throw new KitError('usage', `${path} does not exist.`, nameAHost);
  const found = candidatesFor(realpathSync.native(path)).find(isCliPackage);
  if (found) return realpathSync.native(found);

  const desktopArchives = ['.', 'resources', 'Contents/Resources'].map((inside) => join(path, inside, 'app.asar'));
  for (const archive of desktopArchives.filter(existsSync)) assertNotAsar(archive);
  throw new KitError('usage', `${path} holds no installed ${cliPackage}.`, nameAHost);
}

/** Takes a runtime that the user installed, with npm or pnpm. Nothing is written into it. */
export function openRuntimeFolder(path: string): HostRuntime {
  const packageDir = findCliPackage(resolve(path));
  // A host in the kit's own cache must be marked as in use, however it was named.
  const cachedVersion = cachedVersionHolding(packageDir);
  const cached = cachedVersion && openCachedHost(cachedVersion);
  if (cached) return cached;

  const identity = identifyHost(packageDir);
  // Two folders with the same parts can differ in their other packages, and so in whether they boot.
  const place = createHash('sha256').update(packageDir).digest('hex').slice(0, 8);
  return { ...identity, stateDir: ensureCacheDir(cachePath('runtimes', `${identity.fingerprint}-${place}`)) };
}
