import type { ComparedSide, FixtureComparison } from '../recording/compare-fixtures.ts';
import type { FixtureChange } from '../recording/diff-recordings.ts';
import { describeBreaks, type Party } from '../recording/wire-change.ts';
import { terminalText } from './compat-terminal.ts';

function describeSide({ version, sessionFormat, evidence, folder }: ComparedSide): string {
  return `DSH ${version}, session format ${sessionFormat}, ${folder === null ? 'recorded now' : `${evidence}, in ${folder}`}`;
}

function changeLines(changes: readonly FixtureChange[]): string[] {
  return changes.flatMap(({ subject, message, breaks }, index) => [
    ...(subject === changes[index - 1]?.subject ? [] : ['', subject]),
    `  ${message} This ${describeBreaks(breaks)}.`,
  ]);
}

function verdictLines({ mode, changes }: FixtureComparison): string[] {
  if (changes.length === 0) return [mode === 'lock' ? 'The host matches its lock.' : 'No differences.'];
  const breaking = (party: Party): number => changes.filter(({ breaks }) => breaks.includes(party)).length;
  const counts = `Changes: ${changes.length}. Breaking a reader: ${breaking('reader')}. Breaking a writer: ${breaking('writer')}.`;
  if (mode === 'hosts') return [counts];
  return [counts, 'The host has drifted from its lock. If that is expected, run "dsh-kit fixtures record".'];
}

export function renderComparison(comparison: FixtureComparison): string {
  const { from, to, changes, notCompared } = comparison;
  return terminalText([
    `From ${describeSide(from)}`,
    `To   ${describeSide(to)}`,
    ...changeLines(changes),
    '',
    ...(notCompared.length > 0 ? [`Not compared, as one side lacks it: ${notCompared.join(', ')}.`] : []),
    ...verdictLines(comparison),
  ]);
}
