import { HostApi } from '../../../surface/host-api.ts';
import { objectField } from '../../../../sdk/tooling/manifest.ts';
import { looksLikePlugin } from '../../static/imports/judge-package.ts';
import { likelyMeant } from '../../static/require-name.ts';
import { withoutClient, type BrowserContract } from '../browser-contract.ts';

export default {
  id: 'client/slots-exist',
  title: 'Every slot that the client half asks for is in the page',
  explanation: `\`slots.inject\` waits for a slot without end, so a wrong name shows nothing and says nothing. Each call is seen
as it happens, which covers names that are computed and that \`bundle/slots-exist\` cannot read. Asking for both a slot and
its successor on another host is no finding. With another plugin declared as a peer, a missing slot is a warning.`,
  check(context) {
    const { plugin, host, visit, frames } = context;
    if (!visit.client) return withoutClient(context);
    const { slots, declaredSlots } = visit.client;
    const missing = [...new Map(slots.filter(({ exists }) => !exists).map((slot) => [slot.name, slot])).values()];
    if (missing.length === 0) return [];

    const api = new HostApi(host);
    const hasCounterpart = (name: string): boolean =>
      slots.some((slot) => slot.exists && api.find('slot', name).change?.probes?.includes(slot.name));
    const mayBeAPeers = Object.keys(objectField(plugin.manifest, 'peerDependencies')).some(looksLikePlugin);
    return missing
      .filter(({ name }) => !hasCounterpart(name))
      .map(({ name, stack }) => {
        const meant = likelyMeant(name, declaredSlots);
        return {
          severity: mayBeAPeers && !meant ? 'warning' : 'error',
          message: `The client half waits for the slot "${name}", which the page does not have.`,
          impact: 'The entry is never shown, and nothing says so.',
          fix: meant
            ? `Did you mean "${meant}"?`
            : 'Name a slot of this host. If another plugin declares it, add that one with --with.',
          trace: frames.asInstalled(stack),
        };
      });
  },
} satisfies BrowserContract;
