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
  if (isRun) return 'error';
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
fails, and any such copy stays behind when the host is upgraded. It is an error for packages that the host runs as
rows. It is a warning for other packages that the host's parts share, Cordis among them: 0.1.0-rc.8 still completes a tool
call with a second Cordis 4. Plain libraries such as \`schemastery\` are no finding.`,
  run(plugin, { host }) {
    return ['dependencies', 'optionalDependencies'].flatMap((field) =>
      Object.entries(objectField(plugin.manifest, field)).flatMap(([key, range]) => {
        const name = realName(key, range);
        const severity = severityOfCopy(name, host.surface);
        if (!severity) return [];
        return finding(severity, plugin.placeInManifest(field, key), {
          message: `\`${field}\` installs a second copy of ${name}.`,
          impact:
            severity === 'error'
              ? 'The host runs this copy in place of its own, also after an upgrade. With dsh-tools, every tool call fails.'
              : "It works only while this copy and the host's agree, which an upgrade can end.",
          fix: 'Move it to `peerDependencies`, and to `devDependencies` for its types. The host provides it.',
        });
      }),
    );
  },
} satisfies StaticCheck;
