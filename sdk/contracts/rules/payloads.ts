import { SINCE } from '../formats.ts';
import { quote } from '../json.ts';
import {
  anything,
  closed,
  count,
  type Fields,
  flag,
  integer,
  listOf,
  name,
  nullOr,
  number,
  oneOf,
  positive,
  record,
  tagged,
  text,
} from '../shape.ts';
import type { Check } from './log-state.ts';
import { content, failure, kind, message, requestHeader, route, todos, turnEndReason, usage } from './payload-parts.ts';

const yes = oneOf(true);
const step = { turn: count, step: count };
const seqs = listOf(count);
const delegated = { source: oneOf('delegation') };
const shadowed = { shadowedRange: closed({ start: count, end: count }), shadowedSeqs: seqs, shadowedTokenCount: count };
// The migration fills in the compaction and retry ids that early logs lack.
const compaction = { compactionId: name, sourceCommandId: name };
const dispatch = { rootCallId: name, parentCallId: name, subCallId: name, name, arguments: anything };
const hook = { turn: count, point: name, handlerId: name };
const team = { version: oneOf(1), teamId: name };
const agent = { runId: name, seq: count };
const reply = { ...step, message: message('assistant') };
const replyExtras = { usage, interrupted: yes };

const FORMAT_0: Fields = {
  'agent-preset/selected': closed({ agentPreset: text }),
  'agent/inbox/spliced': closed(
    { target: oneOf('next-turn', 'next-step'), start: count, inserted: listOf(message('user')) },
    { removedCount: count, outcome: oneOf('canceled') },
  ),
  'approval/asked': closed({ id: name, toolName: name }, { callId: name, reason: text }),
  'approval/decided': closed({ id: name, outcome: oneOf('allowed-once', 'rejected', 'cancelled', 'unavailable') }),
  'approval/policy': closed({ policy: oneOf('ask', 'never') }, delegated),
  'assistant/message': closed(reply, replyExtras),
  'command/done': closed({ commandId: name, kind: oneOf('success', 'error') }, { text, sourceEventSeq: count }),
  'command/run': closed({ commandId: name, name, source: closed({ kind: oneOf('user') }) }, { args: text }),
  'compaction/end': closed({ turn: nullOr(count) }, { ...compaction, error: text }),
  'compaction/prune': closed(shadowed),
  'compaction/start': closed({ turn: nullOr(count) }, compaction),
  'compaction/summary': closed(
    { ...shadowed, ...route, summary: content },
    { ...compaction, maxTokens: count, usage, rawOutput: content, llmStreamCall: yes },
  ),
  'feedback/record': closed({ text: name }),
  'goal/change': closed(
    { kind: oneOf('goal/change'), version: oneOf(1), operation: name },
    { goal: record, roundsStarted: count, createdAt: count, updatedAt: count, cleared: record, clearedAt: count },
  ),
  'hook/invoked': closed({ ...hook, dialect: oneOf('claude-code', 'codex') }, { matcher: text }),
  'hook/result': closed({ ...hook, decision: name, durationMs: number }, { exitCode: integer, stderrSummary: text }),
  'llm/retry': closed(
    {
      ...step,
      provider: name,
      mode: oneOf('normal', 'always'),
      policyKey: name,
      retry: positive,
      delayMs: number,
      failure,
    },
    { retryId: name, maxRetries: positive },
  ),
  'llm/retry-started': closed({ ...step, retryId: name, retry: positive }),
  'model/selection': closed(route, { reasoningEffort: name }),
  'permission/preset': closed({ preset: name }),
  'plan/mode': closed({ active: flag }),
  'request/context': closed(route, { contextWindow: positive }),
  'request/header': closed(
    { header: requestHeader, reason: oneOf('initial', 'resume', 'change', 'series') },
    { startsSeries: yes },
  ),
  'sandbox/mode': closed({ mode: oneOf('read-only', 'workspace-write', 'danger-full-access') }, delegated),
  'schedule/change': closed(
    { version: oneOf(1), operation: oneOf('create', 'delete', 'dispatch') },
    { schedule: record, id: name, acceptedAt: text },
  ),
  'session-log-deepseek/delivery-accepted': closed(
    { sessionId: name, throughSeq: count },
    { sessionFormatVersion: count },
  ),
  'session/end-seed': closed({}),
  'session/title': closed({
    title: name,
    messageSeqs: seqs,
    source: tagged('kind', {
      fallback: kind(),
      user: kind(),
      provider: kind({ provider: name }, { model: closed(route) }),
    }),
  }),
  'session/title-llm-request': closed({
    titleProvider: name,
    messageSeqs: seqs,
    route: closed(route),
    system: text,
    messages: listOf(message('system', 'user', 'assistant')),
    maxTokens: positive,
  }),
  'step/end': closed(step),
  'step/start': closed(step),
  'subagent/descriptor': closed(
    {
      version: count,
      mode: oneOf('one-shot', 'continuable'),
      provider: name,
    },
    {
      label: text,
      agentProvider: name,
      agentModel: name,
      agentReasoningEffort: name,
      persona: name,
      toolFilter: record,
    },
  ),
  'subagent/model-selection-policy': closed({ allowedModels: listOf(closed(route)) }),
  'team/member': closed({ ...team, member: record }),
  'team/message/delivered': closed({ ...team, messageId: name, targetId: name }),
  'team/message/queued': closed({ ...team, message: record }),
  'team/task': closed({ ...team, task: record }),
  'todo/write': closed({ todos }),
  'tool-workflow/agent-end': closed({ ...agent, outcome: oneOf('completed', 'failed', 'cancelled') }),
  'tool-workflow/agent-start': closed({ ...agent, label: text, childId: name }, { phase: text }),
  'tool-workflow/run-end': closed({ runId: name, stopReason: oneOf('completed', 'cancelled', 'error') }),
  'tool-workflow/run-start': closed({ runId: name, name }),
  'tool/call': closed({ ...step, callId: name, name, arguments: text }),
  'tool/code-dispatch': closed({ ...dispatch, isError: flag, content }),
  'tool/code-dispatch-start': closed(dispatch),
  'tool/result': closed({ ...step, message: message('user') }, { error: closed({ name, code: name }), meta: anything }),
  'turn/end': closed({ turn: count, reason: turnEndReason }),
  'turn/start': closed({ turn: count }),
  'user/message': message('user'),
  'web/deepseek-search-llm-request': closed({ endpoint: name, apiVersion: name, body: record }),
};

const FORMAT_2: Fields = {
  ...FORMAT_0,
  'assistant/attempt': closed({ ...step, stream: listOf(record) }),
  'assistant/message': closed({ ...reply, stream: listOf(record) }, replyExtras),
  'feedback/message-delete': closed({ sessionId: text, messageId: text }),
  'feedback/message-put': closed({ sessionId: text, item: record }),
  'session/end-seed': closed({}, { inherited: yes }),
};

/** Migrations out of formats 0 to 2 take each payload only in its exact form. From format 3 payloads are open. */
export function exactPayloadChecks(format: number, type: string): Check[] {
  const shape = (format < SINCE.embeddedStreams ? FORMAT_0 : FORMAT_2)[type];
  if (format >= SINCE.systemHead || !shape) return [];
  const check: Check = (log, _data, event) => {
    const problem = shape(event.data);
    // An event that its own host refuses never reaches a migration.
    if (problem === undefined || log.findings.some((finding) => finding.refusedBy === 'host')) return;
    log.report('event/payload', `In ${type}, data${problem}.`, format + 1);
  };
  return [check];
}

export const checkDescriptorVersion: Check = (log, { version }) => {
  if (version === 3 || log.format >= SINCE.systemHead) return;
  const message = `The subagent/descriptor has version ${quote(version)}, and the migration takes only version 3.`;
  log.report('event/subagent-version', message, log.format + 1);
};
