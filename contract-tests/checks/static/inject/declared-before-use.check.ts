import { isBehindTestOf, isCaught, mayBeSkipped } from '../../../surface/code/guards.ts';
import { type Fiber, type HostUse, isInHelper } from '../../../surface/code/host-uses.ts';
import type { HostApi } from '../../../surface/host-api.ts';
import { halvesOf } from '../analysis/analyse-plugin.ts';
import { placeOf } from '../analysis/place.ts';
import { finding, type PlacedFinding, type StaticCheck } from '../static-check.ts';

function mayInject(fiber: Fiber | undefined, service: string): boolean {
  if (!fiber) return false;
  const { services, open } = fiber.inject;
  return open || services.some(({ name }) => name === service) || mayInject(fiber.parent, service);
}

function judgeUse(use: HostUse, side: 'host' | 'client', host: HostApi): PlacedFinding[] {
  const { name } = use;
  const { members, mixins } = host.surface.context;
  const service = Object.hasOwn(mixins, name) ? (mixins[name] ?? name) : name;
  // Cordis lets these through unasked, and so does every object.
  const isPlain = /^(_|\d|then$|prototype$)/.test(name) || name in Object.prototype;
  if (isPlain || members.includes(name) || mayInject(use.fiber, service)) return [];
  const isService = host.find(side === 'host' ? 'service' : 'clientService', service).status === 'present';
  // A helper may be meant for other values as well, and a host that was not recorded may have more members.
  if (!isService && (isInHelper(use) || !host.isRecorded || isBehindTestOf(use, [name]))) return [];
  if (isCaught(use)) return [];
  const mayNotRun = isInHelper(use) && mayBeSkipped(use);
  return [
    finding(mayNotRun ? 'warning' : 'error', placeOf(use.node), {
      message: `\`ctx.${name}\` is read, but \`${service}\` is not in \`inject\`.`,
      impact: `It throws "cannot get property "${service}" without inject", even behind \`?.\` or \`if\`.`,
      fix: isService
        ? `Add '${service}' to \`inject\`. If it is optional, read it with \`ctx.get('${service}')\`.`
        : `The host has no such service either. Test for one with \`ctx.get('${service}')\`.`,
    }),
  ];
}

export default {
  id: 'inject/declared-before-use',
  title: 'Every service that is read is injected',
  explanation: `Reading a service from \`ctx\` throws unless the plugin, or a \`ctx.inject\` callback around the code, injects
it. The context is followed from \`apply\` through variables, helper functions, classes and files, in both halves. Other
objects that happen to be called \`ctx\` are left alone.`,
  run: (plugin, { host }) =>
    halvesOf(plugin).flatMap(({ uses, provides, side }) =>
      uses
        .filter(({ subject, name }) => subject === 'ctx' && !provides.has(name))
        .flatMap((use) => judgeUse(use, side, host)),
    ),
} satisfies StaticCheck;
