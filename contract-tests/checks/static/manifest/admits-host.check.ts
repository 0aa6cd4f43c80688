import { knownHosts, nearestKnownHost } from '../../../hosts/known-hosts.ts';
import { declaresSupport, type GateRefusal, gateRefusals } from '../../../hosts/version-gate.ts';
import { finding, type StaticCheck } from '../static-check.ts';

function describe({ path, value, reason }: GateRefusal): string {
  const field = `\`${path.join('.')}\` is ${JSON.stringify(value)}`;
  return reason === 'malformed' ? `${field}, which is of the wrong type.` : `${field}, which excludes this host.`;
}

export default {
  id: 'manifest/admits-host',
  title: 'The declared version range admits the host',
  explanation: `From DSH 0.1.7 the host refuses a plugin unless its own version satisfies every peer named
\`@deepseek-ai/dsh\` or \`@deepseek-ai/dsh-*\`, optional ones included. From 0.2.1-alpha.4, \`engines.dsh\` decides alone
where it is present. Prereleases count, but \`^0.2.0\` still excludes 0.2.0-rc.2, and a caret never leaves its minor
version. On a host that does not enforce ranges this is a warning, unless the range admits no known version at all.`,
  run(plugin, { host }) {
    const { manifest } = plugin;
    const enforced = gateRefusals(manifest, host.version);
    const refusals = enforced.length > 0 ? enforced : gateRefusals(manifest, host.version, 'engines');
    const admitsNone = !knownHosts.some(({ version }) => declaresSupport(manifest, version));
    const isUngated = nearestKnownHost(host.version).versionGate === 'none';
    return refusals.map((refusal) =>
      finding(
        enforced.length > 0 || (isUngated && admitsNone) ? 'error' : 'warning',
        plugin.placeInManifest(...refusal.path),
        {
          message: describe(refusal),
          impact:
            enforced.length > 0
              ? 'The host refuses to install or load the plugin.'
              : 'This host does not enforce the field. Later ones refuse a plugin whose range excludes them.',
          fix: 'Run `dsh-kit compat` for the range to declare. A lower bound must name a prerelease to admit it, as in ">=0.2.0-0".',
        },
      ),
    );
  },
} satisfies StaticCheck;
