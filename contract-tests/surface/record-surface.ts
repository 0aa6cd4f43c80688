import { objectField } from '../../sdk/tooling/manifest.ts';
import type { HostRuntime } from '../hosts/host-runtime.ts';
import { isCordisPart, isDshPart } from '../hosts/part-names.ts';
import type { ExportNames, HostSurface, PackageSurface, ProfileSurface } from './host-surface.ts';
import { recordClient } from './record/client-surface.ts';
import { readDeclarations } from './record/declarations.ts';
import { HostPackages } from './record/host-packages.ts';
import { probeProfile } from './record/probe-profile.ts';
import { exportNames, sortedNames, sortedRecord } from './record/sorted.ts';
import type { ProfileReport } from './record/surface-probe.entry.ts';

function isPart(name: string): boolean {
  return isDshPart(name) || isCordisPart(name);
}

function recordExports(packages: HostPackages, name: string): Record<string, ExportNames> {
  const { exports, main } = packages.all.get(name)?.manifest ?? {};
  const listed = Object.keys(objectField({ exports }, 'exports')).filter((key) => key.startsWith('.'));
  const implied = exports ? ['.'] : [...(main ? ['.'] : []), './*'];
  const subpaths = listed.length > 0 ? listed : implied;
  return sortedRecord(
    subpaths.map((subpath) => {
      const file = subpath.includes('*') ? undefined : packages.open(name + subpath.slice(1));
      return [subpath, file?.hasModuleSyntax ? exportNames({ node: file.program }) : null];
    }),
  );
}

function profileSurface({ services, rows }: ProfileReport): ProfileSurface {
  return { services: sortedNames(services), rows: rows.map((row) => ({ ...row, config: sortedNames(row.config) })) };
}

/** Where profiles back one service with different classes, a member of either counts. */
function mergeMembers(reports: readonly ProfileReport[]): Record<string, string[]> {
  const subjects = sortedNames(reports.flatMap(({ members }) => Object.keys(members)));
  const namesOf = (subject: string): string[] => sortedNames(reports.flatMap(({ members }) => members[subject] ?? []));
  return sortedRecord(subjects.map((subject) => [subject, namesOf(subject)]));
}

/** Boots each profile of a host once and reads its files. The same host always gives the same result. */
export async function recordHostSurface(runtime: HostRuntime): Promise<HostSurface> {
  const [web, headless] = await Promise.all([probeProfile(runtime, 'web'), probeProfile(runtime, 'headless')]);
  const packages = new HostPackages(runtime.packageDir);
  const parts = [...packages.all]
    .filter(([name]) => isPart(name))
    .map(([name, { dir, manifest }]) => ({ name, manifest, ...readDeclarations(dir) }));
  const takers = (field: string, name: string): number =>
    parts.filter(({ manifest }) => name in objectField(manifest, field)).length;
  // Types declare a context's own methods and mixins in the same way as services.
  const isService = (name: string): boolean => !web.contextMembers.includes(name) && !(name in web.mixins);
  const describe = ({ name, services }: (typeof parts)[number]): PackageSurface => ({
    exports: recordExports(packages, name),
    shared: takers('peerDependencies', name) > takers('dependencies', name),
    services: sortedNames(services.filter(isService)),
  });
  return {
    formatVersion: 1,
    version: runtime.version,
    evidence: 'recorded',
    packages: sortedRecord(parts.map((part) => [part.name, describe(part)])),
    libraries: sortedNames([...packages.all.keys()].filter((name) => !isPart(name))),
    context: {
      members: sortedNames(web.contextMembers.filter((name) => headless.contextMembers.includes(name))),
      mixins: sortedRecord(Object.entries(web.mixins)),
    },
    profiles: { web: profileSurface(web), headless: profileSurface(headless) },
    members: mergeMembers([web, headless]),
    events: sortedNames(parts.flatMap(({ events }) => events)),
    sessionEventTypes: sortedNames(web.sessionEventTypes),
    client: {
      ...recordClient(packages, sortedNames(web.mounted)),
      slots: sortedRecord(parts.flatMap(({ slots }) => slots)),
    },
  };
}
