import { isBuiltin } from 'node:module';
import { objectField } from '../../../../sdk/tooling/manifest.ts';
import type { ModuleRequest } from '../../../surface/code/imports.ts';
import { resolve, textOf } from '../../../surface/code/values.ts';
import type { HostApi } from '../../../surface/host-api.ts';
import { clientModuleId } from '../../../surface/specifier.ts';
import type { Severity } from '../../check.ts';
import type { PluginAnalysis } from '../analysis/analyse-plugin.ts';
import { placeOf } from '../analysis/place.ts';
import { severityOfFailedRequest } from '../imports/certainty.ts';
import { isHostPackage, looksLikePlugin } from '../imports/judge-package.ts';
import { judgeTakenNames } from '../imports/taken-names.ts';
import { requireName } from '../require-name.ts';
import { finding, NO_PAGE, type Observation, type StaticCheck } from '../static-check.ts';

/** The page runs these before any other bundle. */
const PRELOADED = /\/dsh-client-(modules|runtime)$/;

function listedPackages({ dsh }: PluginAnalysis, field: string): string[] {
  return [objectField(dsh, 'client')[field]]
    .flat()
    .flatMap((name) => (typeof name === 'string' ? clientModuleId(name) : []));
}

function judgeRequest(
  request: ModuleRequest,
  severity: Severity,
  plugin: PluginAnalysis,
  host: HostApi,
): Observation[] {
  const id = clientModuleId(request.specifier);
  const place = (): ReturnType<typeof placeOf> => placeOf(request.node);
  const isDeclared = listedPackages(plugin, 'external').includes(id);
  if (host.find('clientModule', id).status !== 'present') {
    if (isDeclared && plugin.companions.some(({ name }) => name === id)) return [];
    const isOtherPlugin = isDeclared && looksLikePlugin(id);
    // No release of the page has provided anything of Node's.
    if (!host.isRecorded && isBuiltin(id)) {
      return [
        finding(severity, place(), {
          message: `The page has no ${id}.`,
          impact: NO_PAGE,
          fix: 'Move that code to the host half.',
        }),
      ];
    }
    return requireName(host, {
      kind: 'clientModule',
      name: id,
      label: `the client module ${request.specifier}`,
      place,
      severity: isOtherPlugin ? 'warning' : severity,
      impact: NO_PAGE,
      fix: isOtherPlugin
        ? 'Tell users to add that plugin first.'
        : `Bundle it${isHostPackage(id) ? ', or use `import type`' : ''}.`,
    });
  }
  const names = judgeTakenNames(host, request, { kind: 'clientExport', module: id, impact: NO_PAGE });
  if (isDeclared || PRELOADED.test(id) || !Object.hasOwn(host.surface.client.packages, id)) return names;
  const race = finding('warning', place(), {
    message: `${request.specifier} is required, but is not in \`dsh.client.external\`.`,
    impact: 'The page fails to load whenever this bundle arrives before that one.',
    fix: `Add "${request.specifier}" to \`dsh.client.external\`.`,
  });
  return [race, ...names];
}

/** The page skips a listed package that it lacks, so only a known removal is worth a word. */
function removedButListed(plugin: PluginAnalysis, host: HostApi): Observation[] {
  return ['inject', 'external'].flatMap((field) =>
    listedPackages(plugin, field)
      .filter((name) => host.find('clientModule', name).change?.effect === 'removed')
      .flatMap((name) =>
        requireName(host, {
          kind: 'clientModule',
          name,
          label: `${name}, which \`dsh.client.${field}\` lists`,
          place: () => plugin.placeInManifest('dsh', 'client', field),
          severity: 'warning',
          impact: 'What the plugin expects of that package is not there.',
          fix: 'Remove it from the list.',
        }),
      ),
  );
}

export default {
  id: 'bundle/modules-provided',
  title: 'The page provides every module and name that the client bundle requires',
  explanation: `The factory's \`require\` knows React, Cordis, the slots and primitives packages, and other plugins' client
halves. Everything else must be bundled. A module that is missing takes the whole page down; a missing name, such as a
renamed icon, makes its component throw. A \`require\` inside \`try\`, or a name with a fallback, is no finding.`,
  run(plugin, { host }) {
    const registrations = plugin.clientHalf?.registrations ?? [];
    const ownIds = registrations.map(({ id }) => clientModuleId(textOf(id) ?? ''));
    const bodies = [
      plugin.clientHalf?.plugin?.body?.node,
      ...registrations.map(({ factory }) => factory && resolve(factory).node),
    ];
    const required = registrations
      .flatMap(({ requests }) => requests)
      .filter(({ specifier }) => !ownIds.includes(clientModuleId(specifier)))
      .flatMap((request) => {
        const severity = severityOfFailedRequest(request, bodies);
        return severity ? judgeRequest(request, severity, plugin, host) : [];
      });
    return [...required, ...removedButListed(plugin, host)];
  },
} satisfies StaticCheck;
