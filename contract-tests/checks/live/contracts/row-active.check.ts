import type { FiberReport, RowReport } from '../../../harness/probe/protocol.ts';
import { diagnoseLoad } from '../boot-diagnosis.ts';
import { gistOf } from '../evidence.ts';
import { defineLiveContract, type LiveFinding } from '../live-contract.ts';

const SILENT = 'Nothing is shown or printed, and the feature is missing.';

function failed(subject: string, { error = '' }: Pick<FiberReport, 'error'>): LiveFinding {
  const { cause, fix } = diagnoseLoad(error);
  return {
    severity: 'error',
    message: `${subject} failed: ${cause}.`,
    impact: SILENT,
    fix,
    evidence: gistOf(error),
    trace: error,
  };
}

function rowFindings(row: RowReport): LiveFinding[] {
  const subject = `The row "${row.id ?? row.name}"`;
  const inactive = (state: string, fix: string): LiveFinding[] => [
    { severity: 'error', message: `${subject} ${state}.`, impact: SILENT, fix },
  ];
  switch (row.state) {
    // Shipping a row that is off is a choice, such as one row for each platform.
    case 'disabled':
      return [];
    case 'active':
      return row.nested
        .filter(({ state }) => state === 'failed')
        .map((fiber) => failed(`A nested ctx.inject or ctx.plugin of the row "${row.id ?? row.name}"`, fiber));
    case 'failed':
      return [failed(subject, row)];
    case 'absent':
      return inactive("is not in the host's tree", 'Insert it at the top level, or into a group that the host has.');
    case 'pending':
      return inactive(
        `waits for ${row.missing.join(', ')}`,
        'Correct the name in inject, or use ctx.inject([name], …).',
      );
    default:
      return inactive(`is ${row.state}, not active`, 'Let apply return at once, and do slow work in the background.');
  }
}

export default defineLiveContract({
  id: 'row/active',
  title: 'Every row that the plugin inserts is active',
  explanation: `A boot that succeeds does not prove that a plugin runs. A throw inside a nested \`ctx.inject\` is silent on
every host, and from 0.1.7 a failed or waiting row is only a warning. The state of each row, and of each fiber under it, is
read from the running loader. A nested \`ctx.inject\` that waits for an absent service is how optional services work, and is
no finding.`,
  stage: 'booted',
  async check({ host, plugin }) {
    const rows = await host.rows(plugin.name);
    if (rows.length === 0) return { skipped: 'The patch inserts no row.' };
    if (rows.some(({ state }) => state !== 'disabled')) return rows.flatMap(rowFindings);
    return [
      {
        severity: 'warning',
        message: 'Every row that the plugin inserts is disabled, so none of its code ran in this test.',
        impact: 'The plugin does nothing until a user enables it.',
        fix: 'Remove "disabled" from the row, or enable it for the test with --patch.',
      },
    ];
  },
});
