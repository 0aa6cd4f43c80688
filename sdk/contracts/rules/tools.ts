import { SINCE } from '../formats.ts';
import { fieldsOf, isName, isSameJson, itemsOf, type JsonRecord, quote } from '../json.ts';
import type { Check, LoggedEvent } from './log-state.ts';
import { requireStep } from './turns.ts';

export function toolCallsOf(message: JsonRecord): JsonRecord[] {
  return itemsOf(message.content).filter((block) => fieldsOf(block).type === 'tool-call') as JsonRecord[];
}

export const advertiseCalls: Check = (log, data) => {
  for (const block of toolCallsOf(fieldsOf(data.message))) {
    if (!isName(block.id)) {
      log.reportRelationship('lifecycle/tool', 'The reply makes a call without an id.');
      // A load answers the calls of an unfinished step, and then refuses its own answer to this one.
      const unanswerable = log.finding('lifecycle/tool', 'The log ends on a call without an id.', SINCE.always);
      if (log.cursor.turn) log.hold('open call', unanswerable);
    } else if (log.toolCalls.has(block.id)) {
      log.reportRelationship('lifecycle/tool', `The reply makes the call ${quote(block.id)} twice.`);
    }
    log.journal.set(log.toolCalls, block.id, { block, started: false });
  }
};

export const startCall: Check = (log, { callId, name, arguments: input }) => {
  const call = log.toolCalls.get(callId);
  if (!call || call.started || call.block.name !== name || call.block.arguments !== input) {
    log.reportRelationship('lifecycle/tool', `The tool/call ${quote(callId)} repeats no waiting call of the reply.`);
  }
  if (call) log.journal.set(log.toolCalls, callId, { block: call.block, started: true });
};

/** The result that the host writes for a call that a crash or a fork cut off before it began. */
function isHostRepair(data: JsonRecord, event: LoggedEvent, callId: unknown): boolean {
  const error = fieldsOf(data.error);
  const { id } = fieldsOf(data.message);
  const repaired = typeof id === 'string' ? /^(?:interrupted|forked)-tool-result-(.*)-\d+$/s.exec(id)?.[1] : undefined;
  const isNotStarted = error.name === 'ToolNotStartedError' && error.code === 'TOOL_NOT_STARTED';
  return isNotStarted && repaired === callId && event.sourceEventSeqs === undefined;
}

export const settleCall: Check = (log, data, event) => {
  if (event.surfaceOp !== 'append') {
    if (!log.cursor.turn)
      log.reportRelationship('surface/result-rewrite', 'A tool result is rewritten outside a turn.');
    return;
  }
  requireStep(log, data, event);
  const { callId } = fieldsOf(fieldsOf(data.message).source);
  const call = log.toolCalls.get(callId);
  if (!call) {
    log.reportRelationship('lifecycle/tool', `The result for ${quote(callId)} answers no waiting call.`);
  } else if (!call.started && !isHostRepair(data, event, callId)) {
    log.reportRelationship('lifecycle/tool', `The result for ${quote(callId)} has no tool/call before it.`);
  }
  log.journal.set(log.toolCalls, callId, undefined);
};

export const requireSettledCalls: Check = (log, _data, event) => {
  if (log.toolCalls.size === 0) return;
  const ids = [...log.toolCalls.keys()];
  log.reportRelationship('lifecycle/tool', `The ${event.type} leaves the calls ${quote(ids)} without a result.`);
  for (const id of ids) log.journal.set(log.toolCalls, id, undefined);
  log.hold('open call', undefined);
};

/** Calls that `run_code` makes: each starts once, under its root call, and settles once as it started. */
export const checkDispatch: Check = (log, data, event) => {
  const { rootCallId, parentCallId, subCallId, name, arguments: input } = data;
  const fact = `dispatch ${JSON.stringify(subCallId)}`;
  const known = log.facts.get(fact);
  const call = [rootCallId, parentCallId, name, input];
  const isStart = event.type.endsWith('-start');
  const subject = `The nested call ${quote(subCallId)}`;

  const parentRoot = log.facts.get(`dispatch ${JSON.stringify(parentCallId)}`)?.rootCallId;
  if (parentCallId !== rootCallId && parentRoot !== rootCallId) {
    log.reportRelationship('lifecycle/dispatch', `${subject} has a parent outside its root call.`);
  } else if (isStart && known) {
    log.reportRelationship('lifecycle/dispatch', `${subject} starts twice.`);
  } else if (!isStart && !isSameJson(known?.call, call)) {
    log.reportRelationship('lifecycle/dispatch', `${subject} settles without a matching start.`);
  }
  log.remember(fact, isStart ? { rootCallId, call } : { rootCallId });
};
