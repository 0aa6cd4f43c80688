import type { HostApi } from '../../../surface/host-api.ts';
import type { HostRow } from '../../../surface/host-surface.ts';
import { requireName } from '../require-name.ts';
import { finding, type Observation, type StaticCheck } from '../static-check.ts';
import { isMapping, type PatchItem } from './read-patch.ts';

const SKIPPED = 'The host skips the entry without a word.';

function judgeConfig({ id, fields, place }: PatchItem, host: HostApi): Observation[] {
  if (!isMapping(fields.config)) return [];
  return Object.entries(fields.config).flatMap(([key, value]) => {
    const need = {
      kind: 'config' as const,
      place: () => place('config'),
      impact: `The row \`${id}\` fails to load.`,
      fix: '',
    };
    const byKey = requireName(host, { ...need, name: `${id}.${key}`, label: `the setting \`${key}\` of \`${id}\`` });
    if (byKey.length > 0 || typeof value !== 'string') return byKey;
    return requireName(host, {
      ...need,
      name: `${id}.${key}=${value}`,
      label: `the value "${value}" for \`${key}\` of \`${id}\``,
    });
  });
}

function judgeHostEdit({ id, fields, place }: PatchItem, row: HostRow): Observation[] {
  if (fields.name && fields.name !== row.name && !fields.insert) {
    const message = `The edit of \`${id}\` gives a \`name\` that is not the row's own, ${row.name}.`;
    return [
      finding('warning', place('name'), {
        message,
        impact: SKIPPED,
        fix: 'An edit cannot rename. Disable the row and insert another.',
      }),
    ];
  }
  const { config } = fields;
  const dropped = isMapping(config) ? row.config.filter((key) => !(key in config)) : [];
  if (dropped.length === 0) return [];
  return [
    finding('warning', place('config'), {
      message: `The edit replaces the whole config of \`${id}\`, and so drops ${dropped.join(', ')}.`,
      impact: 'The row loses settings that the host gave it.',
      fix: 'Repeat those keys. `dsh --dump-config` prints their values.',
    }),
  ];
}

export default {
  id: 'patch/edits-apply',
  title: 'Each edit finds its row, with settings that the row takes',
  explanation: `An entry with an \`id\` and no \`insert\` edits that row, and its \`config\` replaces the row's whole config.
The host skips an edit whose row it lacks, which is a warning here: the row may be another plugin's. A setting that the
host version no longer takes is an error.`,
  run(plugin, { host, profile }) {
    const inserted = new Set([plugin, ...plugin.companions].flatMap(({ patch }) => patch.rows.map(({ id }) => id)));
    return plugin.patch.edits.flatMap((edit): Observation[] => {
      const { id, place } = edit;
      const fix = 'To add a row, put it under `- insert:`.';
      if (id === undefined) {
        return [
          finding('warning', place(), { message: 'The entry has neither `insert` nor `id`.', impact: SKIPPED, fix }),
        ];
      }
      if (inserted.has(id)) return [];
      const row = host.isRecorded ? host.surface.profiles[profile]?.rows.find((known) => known.id === id) : undefined;
      return [
        ...requireName(host, {
          kind: 'row',
          name: id,
          label: `the row \`${id}\``,
          place: () => place('id'),
          severity: 'warning',
          impact: SKIPPED,
          fix,
        }),
        ...(row ? judgeHostEdit(edit, row) : []),
        ...judgeConfig(edit, host),
      ];
    });
  },
} satisfies StaticCheck;
