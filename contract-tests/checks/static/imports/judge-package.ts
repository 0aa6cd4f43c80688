import { hostScope, isCordisPart, isDshPart } from '../../../hosts/part-names.ts';
import type { HostApi } from '../../../surface/host-api.ts';
import { splitSpecifier } from '../../../surface/specifier.ts';
import type { Severity } from '../../check.ts';
import { dependencyNames, peerNames, type PluginAnalysis } from '../analysis/analyse-plugin.ts';
import type { Place } from '../analysis/place.ts';
import { requireName } from '../require-name.ts';
import { finding, type Observation } from '../static-check.ts';

/** A package that an import or a row names. */
export interface PackageNeed {
  specifier: string;
  place: () => Place;
  severity: Severity;
  impact: string;
  fix: string;
}

export function isInstalledWith(plugin: PluginAnalysis, name: string): boolean {
  return dependencyNames(plugin).includes(name) || plugin.companions.some((companion) => companion.name === name);
}

export function isHostPackage(name: string): boolean {
  return isDshPart(name) || isCordisPart(name);
}

/** Other plugins go by such names, and users add those themselves. */
export function looksLikePlugin(name: string): boolean {
  return !isHostPackage(name) && /(^|[@/-])dsh([/-]|$)/.test(name);
}

/** Whether a package from outside the tarball will be there. */
export function judgePackage(plugin: PluginAnalysis, host: HostApi, need: PackageNeed): Observation[] {
  const { specifier, place, impact } = need;
  const { name } = splitSpecifier(specifier);
  if (isInstalledWith(plugin, name)) return [];
  if (isHostPackage(name)) {
    const fix = 'Use a module that this host has, or test for it with `import()` inside `try`.';
    return requireName(host, { ...need, kind: 'module', name: specifier, label: `the module ${specifier}`, fix });
  }
  const report = (severity: Severity, message: string, fix: string, effect = impact): Observation[] => [
    finding(severity, place(), { message, impact: effect, fix }),
  ];
  if (Object.hasOwn(host.surface.packages, hostScope + name)) {
    return report(
      need.severity,
      `Nothing installs ${name}; the host's package has a scope.`,
      `Use ${hostScope}${name}.`,
    );
  }
  if (host.surface.libraries.includes(name)) {
    const message = `${name} is not a dependency, and is found only because the host happens to use it.`;
    return report(
      'warning',
      message,
      'Bundle it, or add it to `dependencies`.',
      'A host that drops or upgrades it breaks the plugin.',
    );
  }
  if (!peerNames(plugin).includes(name)) {
    return report(need.severity, `${name} is neither a dependency nor a package of the host.`, need.fix);
  }
  const fix = looksLikePlugin(name)
    ? 'Tell users to add that plugin first.'
    : 'Bundle it, or move it to `dependencies`.';
  return report(
    looksLikePlugin(name) ? 'warning' : need.severity,
    `${name} is a peer, and the host installs no peers.`,
    fix,
  );
}
