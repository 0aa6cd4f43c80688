import { isBehindTestOf, isCaught } from '../../../surface/code/guards.ts';
import type { HostUse } from '../../../surface/code/host-uses.ts';
import { memberOf, resolve, shapeOf, textOf, type Value } from '../../../surface/code/values.ts';
import type { HostApi } from '../../../surface/host-api.ts';
import type { SlotKind } from '../../../surface/host-surface.ts';
import { peerNames } from '../analysis/analyse-plugin.ts';
import type { ClientHalf } from '../analysis/client-half.ts';
import { placeOf } from '../analysis/place.ts';
import { looksLikePlugin } from '../imports/judge-package.ts';
import { requireName } from '../require-name.ts';
import { finding, type Observation, type StaticCheck } from '../static-check.ts';

const REQUIRED_OPTION: Record<SlotKind, string | undefined> = {
  single: undefined,
  list: 'id',
  keyed: 'key',
  chain: 'select',
};

/** Ways to ask the page what it has. */
const SLOT_PROBES = ['spec', 'specDynamic', 'snapshot'];

interface SlotRequest {
  slot: string;
  /** Where the name is written. */
  name: Value;
  use: HostUse;
  /** Given to `slots.register`. */
  options?: Value;
}

function slotRequests({ uses }: ClientHalf): SlotRequest[] {
  return uses.flatMap((use) => {
    if (use.subject !== 'ctx.slots' || !/^(inject|register)$/.test(use.name)) return [];
    const options = use.name === 'register' ? use.arguments?.[0] : undefined;
    const name = options ? memberOf(options, 'name') : use.arguments?.[0];
    const slot = textOf(name);
    return name && slot !== undefined ? { slot, name: resolve(name), use, options } : [];
  });
}

/** The slots that a bundle's entries declare as their children. */
function declaredSlots({ file }: ClientHalf): string[] {
  return (file.words.get('children') ?? []).flatMap(({ parent }) =>
    parent?.type === 'Property' && parent.value.type !== 'CallExpression'
      ? [...shapeOf({ node: parent.value }).members.keys()]
      : [],
  );
}

function missingOption({ slot, use, options }: SlotRequest, host: HostApi): Observation[] {
  const kind = host.slotKind(slot);
  const option = kind && REQUIRED_OPTION[kind];
  const shape = options && shapeOf(options);
  if (!option || !shape || shape.open || shape.members.has(option) || isCaught(use) || isBehindTestOf(use, SLOT_PROBES))
    return [];
  return [
    finding('error', placeOf(use.node), {
      message: `\`${slot}\` is a ${kind} slot, and the entry has no \`${option}\`.`,
      impact: 'Registering throws: the entry is missing, and the page may fail to load.',
      fix: `Add \`${option}\` to the options of \`slots.register\`.`,
    }),
  ];
}

export default {
  id: 'bundle/slots-exist',
  title: 'Each slot exists, and gets the options that its kind needs',
  explanation: `\`slots.inject\` waits for a slot without end, so a misspelt name shows nothing and says nothing. An entry in a
list slot needs an \`id\`, in a keyed slot a \`key\`, and in a chain slot a \`select\`. Asking for both a slot and its
successor is no finding, nor is a slot that the bundle declares itself. A slot outside the host's areas may be another
plugin's, and is a warning when that plugin is declared as a peer.`,
  run(plugin, { host }) {
    if (!plugin.clientHalf) return [];
    const requests = slotRequests(plugin.clientHalf);
    const asked = requests.map(({ slot }) => slot);
    const unknown = requests.filter(({ slot }) => host.find('slot', slot).status !== 'present');
    const halves =
      unknown.length > 0 ? [plugin, ...plugin.companions].flatMap(({ clientHalf }) => clientHalf ?? []) : [];
    const declared = halves.flatMap(declaredSlots);
    // The name is usually written twice, for `inject` and for `register`.
    const firstOfEach = unknown
      .toSorted((a, b) => a.name.node.start - b.name.node.start)
      .filter(
        ({ slot }, index, all) => all.findIndex((other) => other.slot === slot) === index && !declared.includes(slot),
      );
    const missing = firstOfEach.flatMap(({ slot, name, use }) =>
      requireName(host, {
        kind: 'slot',
        name: slot,
        label: `the slot \`${slot}\``,
        place: () => placeOf(name.node),
        severity: peerNames(plugin).some(looksLikePlugin) ? 'warning' : 'error',
        impact: 'The entry is never shown, and nothing says so.',
        fix: 'Name a slot of this host. If another plugin declares it, declare that plugin as a peer.',
        copes: (probes) => probes.some((other) => asked.includes(other)) || isBehindTestOf(use, [slot, ...SLOT_PROBES]),
      }),
    );
    return [...missing, ...requests.flatMap((request) => missingOption(request, host))];
  },
} satisfies StaticCheck;
