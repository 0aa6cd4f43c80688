import { posix } from 'node:path';
import { objectField, stringField } from '../../../../sdk/tooling/manifest.ts';
import type { PackedPlugin } from '../../../../sdk/tooling/packed-plugin.ts';
import { type Registration, registrationsIn } from '../../../surface/code/client-bundle.ts';
import { type PluginShape, readPlugin, unwrapExports } from '../../../surface/code/plugin-shape.ts';
import type { SourceFile } from '../../../surface/code/source-file.ts';
import { textOf } from '../../../surface/code/values.ts';
import { clientModuleId } from '../../../surface/specifier.ts';
import { followPlugins, type Half } from './half.ts';
import type { PackedModules } from './packed-modules.ts';

export interface ClientHalf extends Half {
  side: 'client';
  file: SourceFile;
  registrations: Registration[];
  /** The registration under the package's name, or else the last one. */
  main?: Registration;
  plugin?: PluginShape;
}

/** The host does not resolve `./client` as Node would: it takes a string, or the `default` of an object. */
export function clientBundlePath(manifest: Record<string, unknown>): string | undefined {
  const exports = objectField(manifest, 'exports');
  const path = stringField(exports, './client') ?? stringField(objectField(exports, './client'), 'default');
  return path === undefined ? undefined : posix.join('.', path);
}

export function analyseClientHalf(
  { name, manifest, files }: PackedPlugin,
  modules: PackedModules,
): ClientHalf | undefined {
  const path = clientBundlePath(manifest);
  if (objectField(manifest, 'dsh').client === undefined || path === undefined || !files.has(path)) return undefined;
  const file = modules.read(path);
  const registrations = registrationsIn(file);
  const main = registrations.find(({ id }) => clientModuleId(textOf(id) ?? '') === name) ?? registrations.at(-1);
  const plugin = main?.exports && readPlugin(unwrapExports(main.exports));
  return { side: 'client', file, registrations, main, plugin, ...followPlugins(plugin ? [plugin] : [], [file]) };
}
