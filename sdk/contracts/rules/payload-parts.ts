// The nested values that migrations out of formats 0 to 2 admit. They refuse any extra key on a variant they know.
import {
  anything,
  closed,
  count,
  type Fields,
  flag,
  integer,
  listOf,
  name,
  number,
  oneOf,
  open,
  positive,
  record,
  type Shape,
  tagged,
  text,
} from '../shape.ts';

function block(required: Fields, optional?: Fields): Shape {
  return closed({ type: text, ...required }, optional);
}

/** A variant of a union that is told apart by `kind`. */
export function kind(required: Fields = {}, optional?: Fields): Shape {
  return closed({ kind: text, ...required }, optional);
}

const otherKind = open({ kind: name });
const size = { width: positive, height: positive };
const mediaType = oneOf('image/png', 'image/jpeg', 'image/webp', 'image/gif');

export const content: Shape = listOf(
  tagged(
    'type',
    {
      text: block({ text }),
      reasoning: block({ text }),
      image: block({
        attachment: closed(
          { attachmentId: name, mediaType, bytes: count, ...size },
          { name: text, originalDimensions: closed(size) },
        ),
      }),
      file: block({ attachment: closed({ attachmentId: name, name: text, bytes: count }) }),
      'tool-call': block({ id: name, name, arguments: text }),
      'tool-result': block({ toolCallId: name, content: (value) => content(value) }, { isError: flag }),
    },
    open({ type: name }),
  ),
);

function pluginSource(extras: Fields): Shape {
  const plain = kind({ plugin: name, form: text }, extras);
  return tagged(
    'form',
    {
      instructions: plain,
      catalog: plain,
      relay: plain,
      recall: plain,
      notice: kind({ plugin: name, form: text, summary: text }, extras),
      snapshot: kind({ plugin: name, form: text, sections: listOf(closed({ name, text })) }, extras),
    },
    kind(
      { plugin: name },
      {
        ...extras,
        form: oneOf('instructions', 'catalog', 'relay', 'recall', 'notice', 'snapshot'),
        summary: anything,
        sections: anything,
      },
    ),
  );
}

const relay = kind({ form: oneOf('relay'), senderSessionId: name });
const notice = { form: oneOf('notice'), summary: text };
const instructions = oneOf('instructions');
const instructionChange = closed(
  { action: oneOf('set', 'replace', 'remove'), scope: text, path: text },
  { digest: text },
);

/** The only source kinds that the migration to format 3 can classify. */
export const CLASSIFIED_SOURCES: Fields = {
  user: kind({}, { rpcId: name, clientTimeZone: name }),
  model: kind({ provider: name, model: name }, { replayState: anything }),
  tool: kind({ callId: name }),
  plugin: tagged('plugin', { compact: pluginSource({ compactionId: name, sourceCommandId: name }) }, pluginSource({})),
  'agent-instructions': kind(
    { form: instructions, changes: listOf(instructionChange) },
    { baseline: oneOf(true), baselineIdentity: name },
  ),
  'agent-message': relay,
  coordinator: relay,
  goal: kind({ goalId: name, revision: positive, round: count }, { change: record }),
  'session-reference': kind({ form: oneOf('recall'), version: oneOf(1), references: listOf(record) }),
  'skill-catalog': kind(
    { form: oneOf('catalog'), entries: listOf(closed({ name, description: text })) },
    { update: oneOf(true) },
  ),
  'skill-invocation': kind({ name, form: instructions }),
  'subagent-report': relay,
  'subagent-settled': kind({ ...notice, senderSessionId: name }),
  'team-message': kind({ teamId: name, messageId: name, senderId: name, senderName: text }),
  webhook: kind({ ...notice, provider: name, source: name, deliveryId: name, ruleId: name }),
};

export function message(...roles: string[]): Shape {
  return closed({ id: name, role: oneOf(...roles), content, source: tagged('kind', CLASSIFIED_SOURCES, otherKind) });
}

export const usage: Shape = closed(
  { inputTokens: count, outputTokens: count },
  { totalTokens: count, cacheReadTokens: count, cacheWriteTokens: count, reasoningTokens: count },
);

export const failure: Shape = closed(
  { message: name, code: name },
  { status: integer, providerRetryAfterMs: number, requestId: name },
);

const bare = kind();
const cancelCause = tagged('kind', {
  hook: kind({ reason: text }),
  user: bare,
  parent: bare,
  disposed: bare,
  legacy: bare,
});

export const turnEndReason: Shape = tagged(
  'kind',
  {
    completed: bare,
    blocked: bare,
    'max-tokens': bare,
    interrupted: bare,
    aborted: kind({ reason: cancelCause }),
    error: kind({ error: failure }),
  },
  otherKind,
);

export const route: Fields = { provider: name, model: name };

export const requestHeader: Shape = closed(
  { config: closed(route, { reasoningEffort: name, temperature: number, maxTokens: positive, stop: listOf(text) }) },
  {
    adapterDefaults: record,
    system: text,
    tools: listOf(closed({ name, description: text, parameters: record })),
    messagePrefix: listOf(anything),
  },
);

export const todos: Shape = listOf(closed({ content: text, status: oneOf('pending', 'in_progress', 'completed') }));
