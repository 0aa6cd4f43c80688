import { objectField } from '../../../../sdk/tooling/manifest.ts';
import { cliPackage } from '../../../hosts/part-names.ts';
import type { HostSurface } from '../../../surface/host-surface.ts';
import { splitSpecifier } from '../../../surface/specifier.ts';
import type { Severity } from '../../check.ts';
import { finding, type StaticCheck } from '../static-check.ts';

/** An installed copy lies nearer to the profile than the host's, so the host's own rows load it too. */
function severityOfCopy(name: string, surface: HostSurface): Severity | undefined {
  const rows = Object.values(surface.profiles).flatMap((profile) => profile.rows);
  const isRun = name === cliPackage || rows.some((row) => splitSpecifier(row.name).name === name);
  if (isRun || /\/(cordis|cordis-plugin-loader|dsh-scope)$/.test(name)) return 'error';
  return surface.packages[name]?.shared ? 'warning' : undefined;
}

/** `npm:` lets a dependency go by another name. */
function realName(name: string, range: unknown): string {
  return (typeof range === 'string' ? /^npm:(@?[^@]+)/.exec(range)?.[1] : undefined) ?? name;
}

export default {
  id: 'dependencies/one-host-copy',
  title: 'No host package is installed a second time',
  explanation: `A host package in \`dependencies\` is installed into the profile, where it hides the host's own copy from
the plugin and from the host's rows. Parts of the host then hold different copies: with \`dsh-tools\`, every tool call
fails, and any such copy stays behind when the host is upgraded. It is an error for Cordis and for packages that the host
runs, a warning for other packages that the host's parts share, and no finding for plain libraries such as \`schemastery\`.`,
  run(plugin, { host }) {
    return ['dependencies', 'optionalDependencies'].flatMap((field) =>
      Object.entries(objectField(plugin.manifest, field)).flatMap(([key, range]) => {
        const name = realName(key, range);
        const severity = severityOfCopy(name, host.surface);
        if (!severity) return [];
        return finding(severity, plugin.placeInManifest(field, key), {
          message: `\`${field}\` installs a second copy of ${name}.`,
          impact: "The host's parts and the plugin no longer share one copy, which can make every tool call fail.",
          fix: 'Move it to `peerDependencies`, and to `devDependencies` for its types. The host provides it.',
        });
      }),
    );
  },
} satisfies StaticCheck;
