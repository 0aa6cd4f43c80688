import * as Type from 'typebox';
import { ContentBlockSchema } from './content.ts';

const Name = Type.String({ minLength: 1 });

/**
 * The source of a prompt that a person wrote. No other kind marks one.
 *
 * @example
 * const source: UserSource = { kind: 'user' };
 */
export const UserSourceSchema = Type.Object({
  kind: Type.Literal('user'),
  rpcId: Type.Optional(Type.String()),
  clientTimeZone: Type.Optional(Type.String()),
});
/** A value of {@link UserSourceSchema}. */
export type UserSource = Type.Static<typeof UserSourceSchema>;

/**
 * The source of a model's reply.
 *
 * @example
 * const source: ModelSource = { kind: 'model', provider: 'deepseek-official', model: 'deepseek-v4-flash' };
 */
export const ModelSourceSchema = Type.Object({
  kind: Type.Literal('model'),
  provider: Name,
  model: Name,
  replayState: Type.Optional(Type.Unknown()),
});
/** A value of {@link ModelSourceSchema}. */
export type ModelSource = Type.Static<typeof ModelSourceSchema>;

/**
 * The source of a tool result.
 *
 * @example
 * const source: ToolSource = { kind: 'tool', callId: 'call_1' };
 */
export const ToolSourceSchema = Type.Object({ kind: Type.Literal('tool'), callId: Name });
/** A value of {@link ToolSourceSchema}. */
export type ToolSource = Type.Static<typeof ToolSourceSchema>;

/** Any other producer, such as `system-prompt`, `compact-checkpoint` or `plugin:<name>`. */
export interface ProducerSource {
  kind: string;
  [key: string]: unknown;
}

const ProducerSourceSchema = Type.Unsafe<ProducerSource>({
  type: 'object',
  required: ['kind'],
  // Format 4 refuses the bare `plugin` kind of earlier formats.
  properties: { kind: { type: 'string', minLength: 1, not: { enum: ['user', 'model', 'tool', 'plugin'] } } },
});

/**
 * Who produced a message. The set is open.
 *
 * @example
 * const source: MessageSource = { kind: 'plugin:my-plugin' };
 */
export const MessageSourceSchema = Type.Union([
  UserSourceSchema,
  ModelSourceSchema,
  ToolSourceSchema,
  ProducerSourceSchema,
]);
/** A value of {@link MessageSourceSchema}. */
export type MessageSource = Type.Static<typeof MessageSourceSchema>;

const message = { id: Name, content: Type.Array(ContentBlockSchema), source: MessageSourceSchema };

/**
 * A prompt, injected context or the carrier of a replacement. It is the whole `data` of `user/message`.
 *
 * @example
 * const prompt: UserMessage = { id: 'm1', role: 'user', content: [{ type: 'text', text: 'Hi' }], source: { kind: 'user' } };
 */
export const UserMessageSchema = Type.Object({ ...message, role: Type.Literal('user') });
/** A value of {@link UserMessageSchema}. */
export type UserMessage = Type.Static<typeof UserMessageSchema>;

/**
 * A model's reply.
 *
 * @example
 * const calls = (reply: AssistantMessage) => reply.content.filter((block) => isBlock(block, 'tool-call'));
 */
export const AssistantMessageSchema = Type.Object({
  ...message,
  role: Type.Literal('assistant'),
  source: ModelSourceSchema,
});
/** A value of {@link AssistantMessageSchema}. */
export type AssistantMessage = Type.Static<typeof AssistantMessageSchema>;

/**
 * A tool's result. Formats 0 to 3 store it as a `tool-result` block in a user message; `toCurrentEvent` unwraps it.
 *
 * @example
 * const failed = (result: ToolMessage) => result.isError === true;
 */
export const ToolMessageSchema = Type.Object({
  ...message,
  role: Type.Literal('tool'),
  source: ToolSourceSchema,
  toolCallId: Name,
  isError: Type.Optional(Type.Boolean()),
});
/** A value of {@link ToolMessageSchema}. */
export type ToolMessage = Type.Static<typeof ToolMessageSchema>;

/**
 * The system prompt (from format 3), or a change to the model's tools (from format 4).
 *
 * @example
 * const isPrompt = (state: StateMessage) => state.role === 'system';
 */
export const StateMessageSchema = Type.Object({
  ...message,
  role: Type.Union([Type.Literal('system'), Type.Literal('developer')]),
});
/** A value of {@link StateMessageSchema}. */
export type StateMessage = Type.Static<typeof StateMessageSchema>;

/**
 * Any message that the model sees, in the terms of format 4.
 *
 * @example
 * const isHuman = (message: Message) => message.source.kind === 'user';
 */
export const MessageSchema = Type.Union([
  UserMessageSchema,
  AssistantMessageSchema,
  ToolMessageSchema,
  StateMessageSchema,
]);
/** A value of {@link MessageSchema}. */
export type Message = Type.Static<typeof MessageSchema>;
