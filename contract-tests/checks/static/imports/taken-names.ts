import { isCaught, isProbed } from '../../../surface/code/guards.ts';
import type { ModuleRequest } from '../../../surface/code/imports.ts';
import { assignedTo } from '../../../surface/code/syntax.ts';
import type { HostApi } from '../../../surface/host-api.ts';
import { placeOf } from '../analysis/place.ts';
import { requireName } from '../require-name.ts';
import type { Observation } from '../static-check.ts';

/** Bundlers' interop helpers read these from any module. */
const INTEROP_NAMES = new Set(['default', '__esModule']);

/** Judges the names that one request takes from a module of the host's. */
export function judgeTakenNames(
  host: HostApi,
  request: ModuleRequest,
  { kind, module, impact }: { kind: 'export' | 'clientExport'; module: string; impact: string },
): Observation[] {
  return request.names.flatMap(({ name, node, linked }) => {
    if (!linked && (INTEROP_NAMES.has(name) || assignedTo(node))) return [];
    return requireName(host, {
      kind,
      name: `${module}#${name}`,
      label: `the export \`${name}\` of ${request.specifier}`,
      place: () => placeOf(node),
      impact: linked ? impact : 'It is undefined, and the code that uses it throws.',
      fix: 'Use a name that this host exports, or read it from a namespace and test it first. A type needs `import type`.',
      copes: (probes) => !linked && (isProbed({ node }, [name, ...probes]) || isCaught({ node: request.node })),
    });
  });
}
