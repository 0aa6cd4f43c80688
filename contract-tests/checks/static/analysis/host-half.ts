import { type ModuleRequest, moduleRequests } from '../../../surface/code/imports.ts';
import { type PluginShape, readPlugin, unwrapExports } from '../../../surface/code/plugin-shape.ts';
import type { SourceFile } from '../../../surface/code/source-file.ts';
import { moduleValue } from '../../../surface/code/values.ts';
import { splitSpecifier } from '../../../surface/specifier.ts';
import type { Patch, PatchRow } from '../patch/read-patch.ts';
import { followPlugins, type Half } from './half.ts';
import { isScript, type PackedModules, type Resolution } from './packed-modules.ts';

/** A module that the loader starts as a plugin. */
export interface Entry {
  /** Undefined for the main module of a package whose patch mounts none of it. */
  row?: PatchRow;
  file: SourceFile;
  plugin: PluginShape;
}

export interface ResolvedRequest extends ModuleRequest {
  from: SourceFile;
  target: Resolution;
}

export interface HostHalf extends Half {
  side: 'host';
  entries: Entry[];
  requests: ResolvedRequest[];
}

function readEntry(modules: PackedModules, row: PatchRow | undefined): Entry[] {
  const target = modules.resolveOwn(row ? splitSpecifier(row.name).subpath : '.');
  if (target.kind !== 'file' || !isScript(target.path)) return [];
  const file = modules.read(target.path);
  return [{ row, file, plugin: readPlugin(unwrapExports(moduleValue(file))) }];
}

/** A row's own `inject` adds to its plugin's. */
function withRowInject({ row, plugin }: Entry): PluginShape {
  const fromRow = (row?.inject ?? []).flatMap((name) => (plugin.body ? { name, node: plugin.body.node } : []));
  return { ...plugin, inject: { ...plugin.inject, services: [...plugin.inject.services, ...fromRow] } };
}

export function analyseHostHalf(modules: PackedModules, patch: Patch): HostHalf {
  const ownRows = patch.rows.filter((row) => row.own);
  const entries = (ownRows.length > 0 ? ownRows : [undefined]).flatMap((row) => readEntry(modules, row));
  const files = new Set(entries.map(({ file }) => file));
  const requests: ResolvedRequest[] = [];
  for (const from of files) {
    for (const request of moduleRequests(from)) {
      const target = modules.resolve(request.specifier, from.path, request.form === 'require');
      requests.push({ ...request, from, target });
      if (target.kind === 'file' && isScript(target.path)) files.add(modules.read(target.path));
    }
  }
  return { side: 'host', entries, requests, ...followPlugins(entries.map(withRowInject), [...files]) };
}
