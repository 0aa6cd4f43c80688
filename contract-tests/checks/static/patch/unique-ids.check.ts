import { finding, type PlacedFinding, type StaticCheck } from '../static-check.ts';

const FIX =
  "Give the row an id of its own, such as the package's name. To change a row, write `- id:` without `insert`.";

export default {
  id: 'patch/unique-ids',
  title: 'Each inserted row has an id of its own',
  explanation: `Row ids are shared by the host and every plugin in a profile, and a repeated one stops the host with
"duplicate loader entry id". Short ids such as \`tools\`, \`storage\` or \`workspace\` are taken. An id that only another
profile has is a warning.`,
  run(plugin, { host, profile }) {
    const seen = new Set(plugin.companions.flatMap(({ patch }) => patch.rows.map(({ id }) => id)));
    return plugin.patch.rows.flatMap((row): PlacedFinding[] => {
      const { id } = row;
      if (id === undefined) return [];
      const isRepeated = seen.has(id);
      seen.add(id);
      const { status, change } = host.find('row', id);
      if (!isRepeated && (status !== 'present' || change?.effect === 'removed')) return [];
      const owners = Object.entries(host.surface.profiles).filter(([, { rows }]) =>
        rows.some((other) => other.id === id),
      );
      const elsewhere = isRepeated || owners.some(([name]) => name === profile) ? undefined : owners[0]?.[0];
      return [
        finding(elsewhere ? 'warning' : 'error', row.place('id'), {
          message: isRepeated ? `The row id \`${id}\` is inserted twice.` : `The host already has a row \`${id}\`.`,
          impact: `The host does not start${elsewhere ? ` with the plugin in its ${elsewhere} profile` : ''}.`,
          fix: FIX,
        }),
      ];
    });
  },
} satisfies StaticCheck;
