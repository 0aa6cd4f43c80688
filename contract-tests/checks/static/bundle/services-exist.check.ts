import type { Node } from 'oxc-parser';
import { keyName } from '../../../surface/code/syntax.ts';
import { peerNames } from '../analysis/analyse-plugin.ts';
import { placeOf } from '../analysis/place.ts';
import { looksLikePlugin } from '../imports/judge-package.ts';
import { likelyMeant, requireName } from '../require-name.ts';
import { NO_PAGE, type StaticCheck } from '../static-check.ts';

/** Written as a plugin's `inject`, which a wrapper then waits for in a callback. */
function isDeclaredByDefinition(node: Node): boolean {
  const property = node.parent?.parent;
  return property?.type === 'Property' && keyName(property.key) === 'inject';
}

export default {
  id: 'bundle/services-exist',
  title: 'The page offers every service that the client half waits for',
  explanation: `The page has services of its own, such as \`slots\`, \`locale\` and \`sessions\`, and none of the host half's.
The \`inject\` that a client half exports names services; the one in \`dsh.client\` names packages. A client plugin that is
left waiting takes the whole page down. Services in a nested \`ctx.inject\` are optional, and only checked for spelling.`,
  run(plugin, { host }) {
    const { clientHalf } = plugin;
    if (!clientHalf?.plugin) return [];
    const provided = [plugin, ...plugin.companions].flatMap((part) => [...(part.clientHalf?.provides ?? [])]);
    const required = clientHalf.plugin.inject.services;
    const nested = clientHalf.children.flatMap(({ inject }) => inject.services);
    // Each remote namespace of the host half is a service `remote.<name>`.
    const wanted = [...required, ...nested].filter(
      ({ name }) => !provided.includes(name) && !name.startsWith('remote.'),
    );
    return wanted.flatMap((service) => {
      const { name, node } = service;
      const isRequired = required.includes(service) || isDeclaredByDefinition(node);
      if (!isRequired && !likelyMeant(name, host.surface.client.services)) return [];
      return requireName(host, {
        kind: 'clientService',
        name,
        label: `the client service \`${name}\``,
        place: () => placeOf(node),
        severity: isRequired && !peerNames(plugin).some(looksLikePlugin) ? 'error' : 'warning',
        impact: required.includes(service) ? NO_PAGE : 'This part never starts, and nothing says so.',
        fix: 'Name a service of the page, or wait for it in `ctx.inject([...], callback)`.',
      });
    });
  },
} satisfies StaticCheck;
