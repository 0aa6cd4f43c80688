import { isProbed, mayBeSkipped } from '../../../surface/code/guards.ts';
import { isInHelper } from '../../../surface/code/host-uses.ts';
import { placeOf } from '../analysis/place.ts';
import { requireName } from '../require-name.ts';
import type { StaticCheck } from '../static-check.ts';

export default {
  id: 'api/members-exist',
  title: 'Services, sessions and agents have the members that the plugin uses',
  explanation: `This follows services from \`ctx\`, and sessions and agents from events, lookups and a tool's execution. It
reports a call of a method that the host lacks, and any use of a member that this version removed or has yet to add, such
as \`session.events\`. Code that tests for the member or its successor, or catches the failure, is no finding.`,
  run({ hostHalf }, { host }) {
    return hostHalf.uses.flatMap((use) => {
      const name = `${use.subject}.${use.name}`;
      if (hostHalf.provides.has(use.subject.split('.')[1] ?? '') || use.name in Object.prototype) return [];
      // Reading a member that is not there throws nothing, and optional ones are missing from a recording.
      const isListed = host.find('member', name).change !== undefined;
      if (!isListed && !use.arguments) return [];
      return requireName(host, {
        kind: 'member',
        name,
        label: `\`${name}\``,
        place: () => placeOf(use.node),
        impact: 'The code throws when it gets here. In a listener of a turn, that can fail every turn.',
        fix: 'Use a member that this host has, or test for it first.',
        // A helper may take other kinds of value as well, and tell them apart.
        copes: (probes) => isProbed(use, [use.name, ...probes]) || (!isListed && isInHelper(use) && mayBeSkipped(use)),
      });
    });
  },
} satisfies StaticCheck;
