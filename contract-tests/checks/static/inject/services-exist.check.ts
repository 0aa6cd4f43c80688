import type { PluginAnalysis } from '../analysis/analyse-plugin.ts';
import { likelyMeant, requireName } from '../require-name.ts';
import { finding, NO_START, type Observation, type StaticCheck, type Target } from '../static-check.ts';
import {
  atNode,
  type InjectedService,
  mayGetServicesElsewhere,
  mountsHostPackages,
  servicesFromHost,
} from './injected-services.ts';

const OPTIONAL = 'If the plugin can do without it, move that part into `ctx.inject([...], callback)`.';

function judgeRequired(
  { name, place, row }: InjectedService,
  plugin: PluginAnalysis,
  { host, profile }: Target,
): Observation[] {
  const severity = row?.disabled || mayGetServicesElsewhere(plugin) ? 'warning' : 'error';
  const label = `the service \`${name}\``;
  const fix = `If another plugin provides it, declare that plugin as a peer. ${OPTIONAL}`;
  const { status, change } = host.find('service', name);
  if (status !== 'present') {
    return requireName(host, {
      kind: 'service',
      name,
      label,
      place,
      impact: NO_START,
      fix,
      severity: change && !row?.disabled ? 'error' : severity,
    });
  }
  const mounted = host.surface.profiles[profile]?.services;
  if (!row || !mounted || change || mounted.includes(name) || mountsHostPackages(plugin)) return [];
  if (!host.isRecorded) return [{ unknown: `${label} in its ${profile} profile` }];
  const message = `The ${profile} profile does not offer ${label} to plugins.`;
  return [finding(severity, place(), { message, impact: NO_START, fix: `Insert a row that provides it. ${OPTIONAL}` })];
}

/** Waiting in a callback is how a service is made optional, so only a misspelling is worth a word. */
function judgeOptional({ name, place }: InjectedService, { host }: Target): Observation[] {
  const { status, change } = host.find('service', name);
  const meant = status === 'present' || change ? undefined : likelyMeant(name, host.siblings('service', name));
  if (!meant) return [];
  const text = {
    message: `The service \`${name}\` looks misspelt.`,
    impact: 'This part never starts, and nothing says so.',
  };
  return [finding('warning', place(), { ...text, fix: `Did you mean \`${meant}\`?` })];
}

export default {
  id: 'inject/services-exist',
  title: 'The profile offers every service that the plugin waits for',
  explanation: `A row stays pending until every service in its \`inject\` is there. The names are checked against what the
profile really mounts: some services exist only inside an agent's preset. A service from another plugin is a warning when
that plugin is declared as a peer. Services in a nested \`ctx.inject\` are optional, and only checked for spelling.`,
  run(plugin, target) {
    const { children, provides } = plugin.hostHalf;
    const optional = children.flatMap(({ inject }) => inject.services).filter(({ name }) => !provides.has(name));
    return [
      ...servicesFromHost(plugin).flatMap((service) => judgeRequired(service, plugin, target)),
      ...optional.flatMap((service) => judgeOptional(atNode(service), target)),
    ];
  },
} satisfies StaticCheck;
