import { objectField } from '../../../../sdk/tooling/manifest.ts';
import type { PackedPlugin } from '../../../../sdk/tooling/packed-plugin.ts';
import { type Patch, readPatch } from '../patch/read-patch.ts';
import { analyseClientHalf, type ClientHalf } from './client-half.ts';
import { analyseHostHalf, type HostHalf } from './host-half.ts';
import { PackedModules } from './packed-modules.ts';
import { textIn } from './packed-text.ts';
import { jsonPlaces, type Place } from './place.ts';
import { SourceMaps } from './source-maps.ts';

/** Everything that the checks read, gathered once and good for any host. */
export interface PluginAnalysis extends PackedPlugin {
  /** The `dsh` field of package.json, or an empty object. */
  dsh: Record<string, unknown>;
  placeInManifest(...keys: string[]): Place;
  modules: PackedModules;
  sourceMaps: SourceMaps;
  patch: Patch;
  hostHalf: HostHalf;
  /** Undefined when none is declared, or its file is not packed. */
  clientHalf?: ClientHalf;
  companions: PluginAnalysis[];
}

export function analysePlugin(plugin: PackedPlugin, companions: readonly PackedPlugin[] = []): PluginAnalysis {
  const modules = new PackedModules(plugin);
  const patch = readPatch(plugin);
  return {
    ...plugin,
    dsh: objectField(plugin.manifest, 'dsh'),
    placeInManifest: jsonPlaces('package.json', textIn(plugin.files, 'package.json') ?? '{}'),
    modules,
    sourceMaps: new SourceMaps(plugin.files),
    patch,
    hostHalf: analyseHostHalf(modules, patch),
    clientHalf: analyseClientHalf(plugin, modules),
    companions: companions.map((companion) => analysePlugin(companion)),
  };
}

/** The packages that are installed with the plugin. */
export function dependencyNames({ manifest }: PackedPlugin): string[] {
  return ['dependencies', 'optionalDependencies'].flatMap((field) => Object.keys(objectField(manifest, field)));
}

export function peerNames({ manifest }: PackedPlugin): string[] {
  return Object.keys(objectField(manifest, 'peerDependencies'));
}

/** The host half and, where there is one, the client half. */
export function halvesOf({ hostHalf, clientHalf }: PluginAnalysis): (HostHalf | ClientHalf)[] {
  return clientHalf ? [hostHalf, clientHalf] : [hostHalf];
}
