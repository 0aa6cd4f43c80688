import type { RowReport } from '../../../harness/probe/protocol.ts';
import { gistOf } from '../evidence.ts';
import { defineLiveContract } from '../live-contract.ts';

/** Why a row does not work, or undefined if it does. */
function troubleOf(row: RowReport | undefined): string | undefined {
  if (row?.state !== 'active') return row?.error ?? `The row is ${row?.state}.`;
  return row.nested.find(({ state }) => state === 'failed')?.error;
}

export default defineLiveContract({
  id: 'row/enables-again',
  title: 'The plugin can be enabled again',
  explanation: `After a disable, the module stays loaded and \`apply\` runs a second time. It fails if the first run left a
route, a tool or a port taken, or if it relies on module state that the unload has destroyed.`,
  stage: 'toggled',
  check({ hung, enableError, rowsAtFirst, rowsAgain }) {
    if (hung) return { skipped: 'The unload did not end.' };
    const broken = rowsAgain.filter((_row, index) => troubleOf(rowsAtFirst[index]) === undefined).map(troubleOf);
    const trouble = enableError ?? broken.find((text) => text !== undefined);
    if (trouble === undefined) return [];
    return [
      {
        severity: 'error',
        message: 'The plugin fails when it is enabled a second time.',
        impact: 'Once disabled or reconfigured, it stays off until DSH restarts.',
        fix: 'Release everything through ctx.effect, and keep state inside apply.',
        evidence: gistOf(trouble),
        trace: trouble,
      },
    ];
  },
});
