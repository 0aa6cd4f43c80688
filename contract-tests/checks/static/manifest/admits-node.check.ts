import intersects from 'semver/ranges/intersects.js';
import validRange from 'semver/ranges/valid.js';
import { objectField, stringField } from '../../../../sdk/tooling/manifest.ts';
import { nearestKnownHost } from '../../../hosts/known-hosts.ts';
import { finding, type StaticCheck } from '../static-check.ts';

export default {
  id: 'manifest/admits-node',
  title: '`engines.node` admits a Node that the host runs on',
  explanation: `A plugin runs in the host's process, on the host's Node. Nothing enforces \`engines.node\`, so a range that
shares no version with the host's is a warning.`,
  run(plugin, { host }) {
    const range = stringField(objectField(plugin.manifest, 'engines'), 'node');
    const { node } = nearestKnownHost(host.version);
    if (range === undefined || !validRange(range) || intersects(range, node)) return [];
    return [
      finding('warning', plugin.placeInManifest('engines', 'node'), {
        message: `\`engines.node\` is "${range}", but the host needs Node ${node}.`,
        impact: 'The plugin runs on a Node that it says it does not support.',
        fix: 'Widen the range.',
      }),
    ];
  },
} satisfies StaticCheck;
