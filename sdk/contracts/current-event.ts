import { SINCE } from './formats.ts';
import { fieldsOf, isRecord, itemsOf, type JsonRecord } from './json.ts';
import type { SessionEvent } from './schemas/event.ts';
import type { Message } from './schemas/message.ts';

/** The types that join the surface, each with the role of its message in format 4. */
export const SURFACE_ROLES: ReadonlyMap<string, Message['role']> = new Map([
  ['user/message', 'user'],
  ['assistant/message', 'assistant'],
  ['tool/result', 'tool'],
  ['system/message', 'system'],
  ['developer/message', 'developer'],
] as const);

/** Log-only events that hold whole messages, and the key they are under. */
export const MESSAGE_LISTS: ReadonlyMap<string, string> = new Map([
  ['agent/inbox/spliced', 'inserted'],
  ['session/title-llm-request', 'messages'],
]);

// The host's own producers keep a bare kind in format 4. Everyone else becomes `plugin:<name>`.
const HOST_PRODUCERS = new Map<unknown, string>([
  ['@deepseek-ai/dsh-system-prompt', 'runtime-context'],
  ['compact', 'compact-checkpoint'],
  ['dsh-compaction-basic', 'compact-basic'],
  ['tools-code-mode', 'ptc-mode'],
  ['tools-ptc', 'ptc-mode'],
  ...`agent-instructions agent-message coordinator cordis-host-runner dsh-session-title-llm goal hooks-claude-code
    hooks-codex model-selection plan-mode repeat-tool-reminder schedule session-reference skill-catalog
    skill-invocation subagent-report subagent-settled team-message time-context tmux-context tool-cordis tool-goal
    tool-jobs user-approval webhook`
    .split(/\s+/)
    .map((producer) => [producer, producer] as const),
]);

/** The kind that a message's source has in format 4. */
export function currentSourceKind(message: JsonRecord): unknown {
  const { kind, plugin } = fieldsOf(message.source);
  if (kind !== 'plugin' || typeof plugin !== 'string') return kind;
  if (message.role === 'system' && plugin === '@deepseek-ai/dsh-system-prompt') return 'system-prompt';
  return HOST_PRODUCERS.get(plugin) ?? `plugin:${plugin}`;
}

function withCurrentSource(message: unknown): unknown {
  if (!isRecord(message) || fieldsOf(message.source).kind !== 'plugin') return message;
  const { plugin: _plugin, ...source } = fieldsOf(message.source);
  return { ...message, source: { ...source, kind: currentSourceKind(message) } };
}

function withToolRole(message: unknown): unknown {
  const { type, ...result } = fieldsOf(itemsOf(fieldsOf(message).content)[0]);
  return type === 'tool-result' ? { ...fieldsOf(message), ...result, role: 'tool' } : message;
}

function currentData(type: string, data: unknown): unknown {
  if (type === 'user/message') return withCurrentSource(data);
  if (!isRecord(data)) return data;
  if (type === 'tool/result') return { ...data, message: withToolRole(data.message) };
  if (type === 'system/message') return { ...data, message: withCurrentSource(data.message) };
  const key = MESSAGE_LISTS.get(type);
  return key === undefined ? data : { ...data, [key]: itemsOf(data[key]).map(withCurrentSource) };
}

/** An event in the spelling of any format. */
export type StoredEvent = Omit<SessionEvent, 'surfaceOp' | 'sourceEventSeqs'> & {
  surfaceOp?: unknown;
  sourceEventSeqs?: readonly number[];
};

/**
 * Presents an event of any format in the terms of format 4: tool results have their own role, plugin sources are
 * `plugin:<name>`, and replacements say `startSeq` and `endSeq`. Unlike the host's migration it keeps every seq, so
 * `assistant/chunk` events stay and no system message is added.
 *
 * @example
 * const event = toCurrentEvent(stored, session.header.version);
 */
export function toCurrentEvent(event: StoredEvent, format: number): SessionEvent {
  if (format >= SINCE.toolRole) return event as SessionEvent;
  const current = { ...event, data: currentData(event.type, event.data) };
  if (format < SINCE.systemHead) {
    current.type = event.type.replace(/^tool\/code-dispatch/, 'tool/ptc-dispatch');
    const op = event.surfaceOp;
    if (isRecord(op)) current.surfaceOp = { op: op.op, startSeq: op.start, endSeq: op.end };
  }
  return current as SessionEvent;
}

/**
 * The message of a surface event, or `undefined` for a log-only one.
 *
 * @example
 * const isPrompt = messageOf(toCurrentEvent(stored, 0))?.source.kind === 'user';
 */
export function messageOf(event: Pick<SessionEvent, 'type' | 'data'>): Message | undefined {
  if (!SURFACE_ROLES.has(event.type)) return undefined;
  return (event.type === 'user/message' ? event.data : fieldsOf(event.data).message) as Message | undefined;
}
