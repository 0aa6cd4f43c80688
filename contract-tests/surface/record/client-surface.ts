import { globSync } from 'tinyglobby';
import { KitError } from '../../../sdk/contracts/kit-error.ts';
import { objectField } from '../../../sdk/tooling/manifest.ts';
import { registrationsIn } from '../code/client-bundle.ts';
import { providedServices } from '../code/provided-services.ts';
import { shapeOf } from '../code/values.ts';
import type { ClientSurface, ExportNames } from '../host-surface.ts';
import type { HostPackages } from './host-packages.ts';
import { exportNames, sortedNames, sortedRecord } from './sorted.ts';

const FRONTEND = '@deepseek-ai/dsh-web-frontend';

/** The page's script holds one object literal from each module that it provides to that module's namespace. */
function pageModules(packages: HostPackages): Record<string, ExportNames> {
  const cwd = packages.all.get(FRONTEND)?.dir;
  for (const path of cwd ? globSync('dist/assets/*.js', { cwd, absolute: true }).toSorted() : []) {
    const key = packages
      .read(path)
      .words.get('react/jsx-runtime')
      ?.find(({ parent }) => parent?.type === 'Property');
    const node = key?.parent?.parent;
    if (node) return sortedRecord([...shapeOf({ node }).members].map(([name, value]) => [name, exportNames(value)]));
  }
  throw new KitError('host', `No table of client modules was found in ${FRONTEND}.`, 'Update dsh-plugin-kit.');
}

/** `mounted` names the packages that the web profile runs. */
export function recordClient(packages: HostPackages, mounted: readonly string[]): Omit<ClientSurface, 'slots'> {
  const bundles = mounted.flatMap((name) => {
    const hasClient = objectField(packages.all.get(name)?.manifest ?? {}, 'dsh').client !== undefined;
    const file = hasClient ? packages.open(`${name}/client`) : undefined;
    return file ? { name, file } : [];
  });
  return {
    modules: pageModules(packages),
    packages: sortedRecord(bundles.map(({ name, file }) => [name, exportNames(registrationsIn(file)[0]?.exports)])),
    // The page mounts the loader itself.
    services: sortedNames(['loader', ...bundles.flatMap(({ file }) => providedServices(file))]),
  };
}
