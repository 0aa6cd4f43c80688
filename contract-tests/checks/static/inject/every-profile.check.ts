import { declaresWebOnly } from '../../web-only.ts';
import { finding, type StaticCheck } from '../static-check.ts';
import { mountsHostPackages, servicesFromHost } from './injected-services.ts';

export default {
  id: 'inject/every-profile',
  title: 'The plugin also starts in the other profiles',
  explanation: `The headless profile has no \`webServer\`, \`connection\` or \`storage\`. A plugin that requires one works in
the web profile and stops a headless host that it is added to. That is a warning, unless the plugin is meant for the
web only: it has a client half, or sets \`dshKit.webOnly\` to true.`,
  run(plugin, { host, profile }) {
    if (declaresWebOnly(plugin.manifest) || mountsHostPackages(plugin)) return [];
    const { profiles } = host.surface;
    const offered = servicesFromHost(plugin).filter(
      ({ name, row }) =>
        row &&
        !row.disabled &&
        profiles[profile]?.services.includes(name) &&
        host.find('service', name).status === 'present',
    );
    return offered.flatMap(({ name, place }) =>
      Object.entries(profiles)
        .filter(([, { services }]) => !services.includes(name))
        .map(([other]) =>
          finding('warning', place(), {
            message: `The ${other} profile has no service \`${name}\`.`,
            impact: `Added to that profile, the plugin does not start. Before DSH 0.1.7, neither does the host.`,
            fix: `Move what needs it into \`ctx.inject(['${name}'], callback)\`.`,
          }),
        ),
    );
  },
} satisfies StaticCheck;
