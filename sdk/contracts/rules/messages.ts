import { currentSourceKind, MESSAGE_LISTS, messageOf, SURFACE_ROLES } from '../current-event.ts';
import { SINCE } from '../formats.ts';
import { fieldsOf, isName, isRecord, itemsOf, type JsonRecord, quote } from '../json.ts';
import { anything, type Fields, flag, listOf, name, oneOf, open, type Shape } from '../shape.ts';
import type { Check, LoggedEvent, LogState } from './log-state.ts';
import { CLASSIFIED_SOURCES } from './payload-parts.ts';

const blocks = listOf(anything);
const anySource = open({ kind: name });
const toolSource = open({ kind: oneOf('tool'), callId: name });

function identity(role: string, source: Shape, required: Fields = {}, optional: Fields = {}): Shape {
  return open({ id: name, role: oneOf(role), content: blocks, source, ...required }, optional);
}

const IDENTITIES: Fields = {
  user: identity('user', anySource),
  assistant: identity('assistant', open({ kind: oneOf('model'), provider: name, model: name })),
  tool: identity('tool', toolSource, { toolCallId: name }, { isError: flag }),
  system: identity('system', open({ kind: oneOf('system-prompt') })),
  developer: identity('developer', anySource),
};

const IDENTITIES_BEFORE_TOOL_ROLE: Fields = {
  ...IDENTITIES,
  tool: identity('user', toolSource, { content: listOf(open({ type: oneOf('tool-result'), content: blocks })) }),
  system: identity('system', open({ kind: oneOf('plugin'), plugin: name })),
};

/** The object that holds a tool result's `toolCallId`, `content` and `isError` in this format. */
export function resultOf(log: LogState, message: JsonRecord): JsonRecord {
  return log.format < SINCE.toolRole ? fieldsOf(itemsOf(message.content)[0]) : message;
}

function toolResultProblem(log: LogState, message: JsonRecord): string | undefined {
  if (log.format < SINCE.toolRole && itemsOf(message.content).length !== 1) return ' must hold one tool-result block';
  const isSameCall = resultOf(log, message).toolCallId === fieldsOf(message.source).callId;
  return isSameCall ? undefined : ' names different calls in toolCallId and source.callId';
}

/** Every surface event holds one identified message, in the role of its type. */
export const checkIdentity: Check = (log, data, event) => {
  const role = SURFACE_ROLES.get(event.type) ?? 'user';
  const message = messageOf(event);
  const shapes = log.format < SINCE.toolRole ? IDENTITIES_BEFORE_TOOL_ROLE : IDENTITIES;
  const problem = shapes[role]?.(message) ?? (role === 'tool' ? toolResultProblem(log, fieldsOf(message)) : undefined);
  if (problem !== undefined) {
    log.report('message/identity', `In ${event.type}, the message${problem}.`, SINCE.always);
  } else if (role === 'tool' && data.error !== undefined && resultOf(log, fieldsOf(message)).isError !== true) {
    log.report('message/identity', 'The tool result has an error but not isError: true.', SINCE.systemHead);
  }
};

/** The host loads a repeated id, but its chat keys user rows by id and throws on the second. */
export const checkUniqueId: Check = (log, { id }, event) => {
  if (event.surfaceOp !== 'append' || !isName(id)) return;
  const earlier = log.userMessages.get(id);
  if (earlier === undefined) log.journal.set(log.userMessages, id, event.seq);
  else
    log.report(
      'message/repeated-id',
      `The message id ${quote(id)} is already used at seq ${earlier}, which breaks the chat view.`,
    );
};

function checkSource(log: LogState, message: JsonRecord): void {
  const { kind, plugin } = fieldsOf(message.source);
  if (log.format < SINCE.systemHead) {
    if (!isName(kind) || Object.hasOwn(CLASSIFIED_SOURCES, kind)) return;
    log.report('message/source', `The source kind ${quote(kind)} is not one of the host's own.`, SINCE.systemHead);
  } else if (kind === 'plugin' && log.format >= SINCE.toolRole) {
    log.report('message/source', 'The source kind "plugin" is retired.', SINCE.toolRole);
  } else if (kind === 'plugin' && typeof plugin !== 'string') {
    log.report('message/source', 'The plugin source does not name its plugin.', SINCE.toolRole);
  } else if (kind === 'plugin' && message.role === 'system' && currentSourceKind(message) !== 'system-prompt') {
    log.report('surface/system-head', "A system message is not from the host's prompt service.", SINCE.toolRole);
  }
}

const CLASSIFIED_BLOCKS = new Set<unknown>(['text', 'reasoning', 'image', 'file', 'tool-call', 'tool-result']);

function checkBlocks(log: LogState, content: unknown, role?: unknown): void {
  for (const block of itemsOf(content)) {
    const { type } = fieldsOf(block);
    if (type === 'tool-result') {
      return log.report('message/content', 'A tool-result block is inside other content.', SINCE.toolRole);
    }
    if (log.format < SINCE.systemHead && !CLASSIFIED_BLOCKS.has(type)) {
      return log.report(
        'message/content',
        `The block type ${quote(type)} is not one of the host's own.`,
        SINCE.systemHead,
      );
    }
    if (log.format === SINCE.systemHead && typeof type !== 'string') {
      return log.report('message/content', `The block ${quote(block)} has no type.`, SINCE.toolRole);
    }
    if (log.format >= SINCE.toolRole && role !== 'developer' && (type === 'tool-addition' || type === 'tool-removal')) {
      return log.report('message/content', `A ${type} block is outside a developer message.`, SINCE.toolRole);
    }
  }
}

function messagesOf(data: JsonRecord, event: LoggedEvent): readonly unknown[] {
  const key = MESSAGE_LISTS.get(event.type);
  return key === undefined ? [messageOf(event)] : itemsOf(data[key]);
}

/** The sources and blocks of the messages in an event, whether on the surface or queued. */
export const checkMessages: Check = (log, data, event) => {
  for (const message of messagesOf(data, event)) {
    const fields = fieldsOf(message);
    if (MESSAGE_LISTS.has(event.type) && !isName(fieldsOf(fields.source).kind)) {
      log.report('message/source', `A message in ${event.type} has no source kind.`, SINCE.toolRole);
    }
    checkSource(log, fields);
    checkBlocks(log, event.type === 'tool/result' ? resultOf(log, fields).content : fields.content, fields.role);
  }
};

/** The blocks that summaries and nested calls keep outside any message. */
export const checkLooseContent: Check = (log, data) => {
  for (const content of [data.summary, data.rawOutput, data.content]) checkBlocks(log, content);
};

/** The blocks in the stream that a reply or a failed attempt embeds from format 2. */
export const checkStreamedBlocks: Check = (log, data) => {
  for (const entry of itemsOf(data.stream)) {
    const { type, block, blockType } = fieldsOf(fieldsOf(entry).chunk);
    if (type === 'block-start') checkBlocks(log, [{ type: blockType }]);
    if (type === 'block-end') checkBlocks(log, [block]);
  }
};

function toolChangeProblem(log: LogState, block: JsonRecord, headerSeq: unknown): string | undefined {
  if (!isName(block.toolName)) return 'names no tool';
  if (block.type === 'tool-removal') return undefined;
  if ('tool' in block) return 'holds a tool definition of its own';
  const tools = itemsOf(log.facts.get(`header ${quote(headerSeq)}`)?.tools).map(fieldsOf);
  const [tool, ...others] = tools.filter((candidate) => candidate.name === block.toolName);
  const isDefined = others.length === 0 && typeof tool?.description === 'string' && isRecord(tool.parameters);
  return isDefined ? undefined : `needs a headerSeq whose request/header defines ${quote(block.toolName)} once`;
}

/** A developer message adds only tools that an earlier request header defines. */
export const checkToolChanges: Check = (log, data) => {
  const changes = itemsOf(fieldsOf(data.message).content)
    .map(fieldsOf)
    .filter((block) => block.type === 'tool-addition' || block.type === 'tool-removal');
  for (const block of changes) {
    const problem = toolChangeProblem(log, block, data.headerSeq);
    if (problem) return log.report('message/content', `A ${quote(block.type)} block ${problem}.`, SINCE.toolRole);
  }
  if (data.headerSeq !== undefined && !changes.some((block) => block.type === 'tool-addition')) {
    log.report('message/content', 'The developer message has a headerSeq but adds no tool.', SINCE.toolRole);
  }
};
