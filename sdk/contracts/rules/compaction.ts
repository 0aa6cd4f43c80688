import { currentSourceKind } from '../current-event.ts';
import { fieldsOf, type JsonRecord, quote } from '../json.ts';
import type { Check, LogState } from './log-state.ts';

function openTurn({ cursor }: LogState): unknown {
  return cursor.turn ? cursor.turn.number : null;
}

function belongsToOpenCompaction(log: LogState, owner: JsonRecord, subject: string): boolean {
  const start = log.cursor.compaction?.start;
  if (start && start.compactionId === owner.compactionId && start.sourceCommandId === owner.sourceCommandId)
    return true;
  log.reportRelationship(
    'lifecycle/compaction',
    `${subject} names ${quote(owner.compactionId)}, which is no open compaction.`,
  );
  return false;
}

export const startCompaction: Check = (log, data) => {
  if (log.cursor.compaction) {
    log.reportRelationship('lifecycle/compaction', 'A compaction starts while another is open.');
  } else if (data.turn !== openTurn(log)) {
    log.reportRelationship(
      'lifecycle/compaction',
      `The compaction is for turn ${quote(data.turn)}, which is not the open one.`,
    );
  }
  log.cursor.compaction = { start: data, summarized: false };
};

export const summarizeCompaction: Check = (log, data) => {
  const { compaction } = log.cursor;
  if (!belongsToOpenCompaction(log, data, 'The summary') || !compaction) return;
  if (compaction.summarized) log.reportRelationship('lifecycle/compaction', 'The compaction has a second summary.');
  log.cursor.compaction = { ...compaction, summarized: true };
};

export const endCompaction: Check = (log, data) => {
  const { compaction } = log.cursor;
  if (belongsToOpenCompaction(log, data, 'The compaction/end') && compaction) {
    if (data.turn !== compaction.start.turn) {
      log.reportRelationship('lifecycle/compaction', 'The compaction ends in another turn than it started in.');
    } else if (data.error === undefined && !compaction.summarized) {
      log.reportRelationship('lifecycle/compaction', 'The compaction succeeds without a summary.');
    }
  }
  // It ended after all, so a turn boundary inside it can no longer be excused.
  const crossing = log.standing.get('compaction');
  if (crossing) log.findings.push(crossing);
  abandonCompaction(log);
};

/** A resume or a fork ends whatever compaction a crash left open, and excuses the turn boundaries inside it. */
export function abandonCompaction(log: LogState): void {
  log.cursor.compaction = undefined;
  log.hold('compaction', undefined);
}

export const checkTurnBoundary: Check = (log, _data, event) => {
  if (!log.cursor.compaction || log.standing.has('compaction')) return;
  const message = `The ${event.type} is inside an open compaction.`;
  log.hold('compaction', log.finding('lifecycle/compaction', message, log.relationshipsSince));
};

export const checkCheckpoint: Check = (log, message, event) => {
  if (event.surfaceOp === 'append' || currentSourceKind(message) !== 'compact-checkpoint') return;
  belongsToOpenCompaction(log, fieldsOf(message.source), 'The checkpoint');
};
