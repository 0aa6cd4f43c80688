import type { Node } from 'oxc-parser';
import { splitSpecifier } from '../../../surface/specifier.ts';
import { dependencyNames, peerNames, type PluginAnalysis } from '../analysis/analyse-plugin.ts';
import { type Place, placeOf } from '../analysis/place.ts';
import { isHostPackage, looksLikePlugin } from '../imports/judge-package.ts';
import type { PatchRow } from '../patch/read-patch.ts';

/** A service without which a row stays pending. */
export interface InjectedService {
  name: string;
  place: () => Place;
  row?: PatchRow;
}

export function atNode({ name, node }: { name: string; node: Node }): InjectedService {
  return { name, place: () => placeOf(node) };
}

/** What the host half's rows wait for, less what the plugin and its companions provide. */
export function servicesFromHost(plugin: PluginAnalysis): InjectedService[] {
  const { hostHalf, patch } = plugin;
  const inCode = hostHalf.entries.flatMap(({ row, plugin: { inject } }) =>
    inject.services.map((service) => ({ ...atNode(service), row })),
  );
  const inPatch = [...patch.rows, ...patch.edits].flatMap((item) =>
    item.inject.map((name) => ({
      name,
      place: () => item.place('inject'),
      row: patch.rows.find((row) => row === item),
    })),
  );
  const provided = new Set([plugin, ...plugin.companions].flatMap((part) => [...part.hostHalf.provides]));
  return [...inCode, ...inPatch].filter(({ name }) => !provided.has(name));
}

/** Whether the patch switches on host packages, which may bring any of the host's services into the profile. */
export function mountsHostPackages({ patch }: PluginAnalysis): boolean {
  const enables = patch.edits.some(({ fields }) => fields.disabled !== undefined && fields.disabled !== true);
  return enables || patch.rows.some(({ name }) => isHostPackage(splitSpecifier(name).name));
}

/** Whether code that cannot be seen here, in a dependency or in a plugin declared as a peer, may provide a service. */
export function mayGetServicesElsewhere(plugin: PluginAnalysis): boolean {
  const dependencies = dependencyNames(plugin);
  const mountsDependency = plugin.patch.rows.some(({ name }) => dependencies.includes(splitSpecifier(name).name));
  const mountsImport = plugin.hostHalf.mountsForeignCode && plugin.hostHalf.entries.length > 1;
  return mountsDependency || mountsImport || peerNames(plugin).some(looksLikePlugin);
}
