import { SURFACE_ROLES } from '../current-event.ts';
import { checkAudit } from './audit.ts';
import {
  abandonCompaction,
  checkCheckpoint,
  checkTurnBoundary,
  endCompaction,
  startCompaction,
  summarizeCompaction,
} from './compaction.ts';
import { checkUnknownType } from './envelope.ts';
import { checkSplice, markFork } from './inbox.ts';
import type { Check, LogState } from './log-state.ts';
import {
  checkIdentity,
  checkLooseContent,
  checkMessages,
  checkStreamedBlocks,
  checkToolChanges,
  checkUniqueId,
} from './messages.ts';
import { checkDescriptorVersion, exactPayloadChecks } from './payloads.ts';
import {
  checkCommandOutcome,
  checkContextWindow,
  checkPlanCommand,
  checkPlanMode,
  checkTitleValue,
  checkTodos,
  clearTodos,
  requireData,
} from './projections.ts';
import { checkCommand, checkTitle, rememberPrompt, scheduleRetry, startRetry } from './references.ts';
import { checkRequestHeader } from './request-header.ts';
import { checkChunk, checkReply, endAttempt } from './stream.ts';
import { checkLogOnly, foldSurface } from './surface-fold.ts';
import { advertiseCalls, checkDispatch, requireSettledCalls, settleCall, startCall } from './tools.ts';
import { endStep, endTurn, requireMeteredStep, requireStep, requireTurn, startStep, startTurn } from './turns.ts';

const message = [checkIdentity, checkMessages, foldSurface];
const dispatch = [requireTurn, checkDispatch, checkLooseContent];

/** The checks for each event type, in the order they run. */
const CHECKS_BY_TYPE: ReadonlyMap<string, readonly Check[]> = new Map(
  Object.entries({
    'agent/inbox/spliced': [checkSplice, checkMessages],
    'approval/policy': [requireData],
    'assistant/attempt': [requireStep, checkStreamedBlocks],
    'assistant/chunk': [requireStep, checkChunk],
    'assistant/message': [...message, requireMeteredStep, checkReply, checkStreamedBlocks, advertiseCalls],
    'command/done': [requireData, checkCommandOutcome, checkCommand],
    'command/run': [requireData, checkPlanCommand, checkCommand],
    'compaction/end': [endCompaction],
    'compaction/prune': [checkAudit],
    'compaction/start': [startCompaction],
    'compaction/summary': [checkAudit, summarizeCompaction, checkLooseContent],
    'developer/message': [...message, requireStep, checkToolChanges],
    'llm/retry': [scheduleRetry, endAttempt],
    'llm/retry-started': [startRetry, endAttempt],
    'permission/preset': [requireData],
    'plan/mode': [requireData, checkPlanMode],
    'request/context': [requireData, requireTurn, checkContextWindow],
    'request/header': [requireTurn, checkRequestHeader],
    'sandbox/mode': [requireData],
    'session/end-seed': [markFork, abandonCompaction],
    'session/title': [requireData, checkTitleValue, checkTitle],
    'session/title-llm-request': [checkTitle, checkMessages],
    'step/end': [requireData, requireMeteredStep, requireSettledCalls, endStep, endAttempt],
    'step/start': [requireData, startStep],
    'subagent/descriptor': [checkDescriptorVersion],
    'system/message': [...message, requireStep],
    'todo/write': [requireData, checkTodos],
    'tool/call': [requireData, requireStep, startCall],
    'tool/code-dispatch': dispatch,
    'tool/code-dispatch-start': dispatch,
    'tool/ptc-dispatch': dispatch,
    'tool/ptc-dispatch-start': dispatch,
    'tool/result': [...message, settleCall],
    'turn/end': [checkTurnBoundary, requireSettledCalls, endTurn, endAttempt],
    'turn/start': [requireData, checkTurnBoundary, requireSettledCalls, startTurn, clearTodos],
    'user/message': [...message, checkUniqueId, checkCheckpoint, rememberPrompt],
  }),
);

/** Every check that an event of this type must pass in this log. */
export function checksFor(log: LogState, type: string): readonly Check[] {
  if (!log.eventTypes.has(type)) return [checkUnknownType, checkLogOnly];
  return [
    ...(log.hostEventTypes?.has(type) === false ? [checkUnknownType] : []),
    ...(SURFACE_ROLES.has(type) ? [] : [checkLogOnly]),
    ...(CHECKS_BY_TYPE.get(type) ?? []),
    ...exactPayloadChecks(log.format, type),
  ];
}
