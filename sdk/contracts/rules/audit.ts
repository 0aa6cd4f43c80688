import { SINCE } from '../formats.ts';
import { fieldsOf, isCount, isSameJson, itemsOf, type JsonRecord, quote } from '../json.ts';
import type { Check, LogState } from './log-state.ts';
import type { SurfaceNode } from './surface.ts';

/** Later meters price images and files in ways that a log alone does not show. */
function hasKnownPrices(log: LogState): boolean {
  return log.format < SINCE.embeddedStreams;
}

function checkPrice(log: LogState, claimed: unknown, span: readonly SurfaceNode[]): void {
  const price = span.reduce((sum, node) => sum + node.tokens, 0);
  if (!hasKnownPrices(log) || claimed === price || !isCount(claimed) || Number.isNaN(price)) return;
  log.report(
    'audit/price',
    `The audit prices its span at ${claimed} tokens, the meter at ${price}, so the context total drifts.`,
  );
}

/** `compaction/prune` and `compaction/summary` name an exact slice of the surface, and its price. */
export const checkAudit: Check = (log, data, event) => {
  if (data.shadowedRange === undefined || data.shadowedRange === null) {
    log.report('audit/span', `The ${event.type} has no shadowedRange, so the history cannot be shown.`, SINCE.always);
    return;
  }
  const range = fieldsOf(data.shadowedRange);
  const listed = itemsOf(data.shadowedSeqs);
  const span = log.surface.span(range.start, range.end, listed.length);
  const seqs = span.map((node) => node.seq);

  if (seqs.length === 0 || !isSameJson(seqs, listed)) {
    const slice = `the current surface from ${quote(range.start)} to ${quote(range.end)}`;
    log.reportRelationship('audit/span', `The shadowedSeqs ${quote(data.shadowedSeqs)} are not exactly ${slice}.`);
  } else if (seqs[0] === log.cursor.systemHead) {
    log.reportRelationship('surface/system-head', `The ${event.type} covers the system message.`);
  } else {
    checkPrice(log, data.shadowedTokenCount, span);
  }
  // The host subtracts this value as it stands, so it is coerced as the host's arithmetic would.
  log.cursor.audit = { seq: event.seq, range, tokens: Number(data.shadowedTokenCount) };
};

/** Follows the total that the history shows. It must end as a whole number from 0, or the history fails. */
export function addToProjection(log: LogState, tokens: number): void {
  if (!hasKnownPrices(log) || Number.isNaN(tokens)) return;
  const total = (log.cursor.projectedTokens += tokens);
  if (Number.isSafeInteger(total) && total >= 0) {
    log.hold('total', undefined);
  } else if (!log.standing.has('total')) {
    const message = `The audit's price takes the context total to ${total}, so the history cannot be shown.`;
    log.hold('total', log.finding('audit/price', message, SINCE.always));
  }
}

/** A replacement is priced by the audit right before it. */
export function checkCarrier(log: LogState, range: JsonRecord, tokens: number): void {
  const { audit } = log.cursor;
  if (audit?.seq !== log.event.seq - 1) {
    // The host itself rewrites its system message without one.
    if (log.event.type === 'system/message' || log.event.type === 'developer/message') return;
    log.report('audit/carrier', 'The replacement has no audit right before it, so the context total drifts.');
  } else if (audit.range.start !== range.start || audit.range.end !== range.end) {
    const message = `The replacement covers ${quote(range)}, but the audit before it ${quote(audit.range)}.`;
    log.report('audit/carrier', message, SINCE.always);
  } else if (Number.isNaN(audit.tokens)) {
    log.report(
      'audit/price',
      'The audit has no numeric shadowedTokenCount, so the history cannot be shown.',
      SINCE.always,
    );
  } else {
    addToProjection(log, tokens - audit.tokens);
  }
}
