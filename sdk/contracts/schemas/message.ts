import * as Type from 'typebox';
import { ContentBlockSchema } from './content.ts';

const Name = Type.String({ minLength: 1 });

/**
 * The schema of {@link UserSource}.
 *
 * @example
 * if (Check(UserSourceSchema, value)) use(value);
 */
export const UserSourceSchema = Type.Object({
  kind: Type.Literal('user'),
  rpcId: Type.Optional(Type.String()),
  clientTimeZone: Type.Optional(Type.String()),
});

/**
 * The source of a prompt that a person wrote. No other kind marks one.
 *
 * @example
 * const source: UserSource = { kind: 'user' };
 */
export type UserSource = Type.Static<typeof UserSourceSchema>;

/**
 * The schema of {@link ModelSource}.
 *
 * @example
 * if (Check(ModelSourceSchema, value)) use(value);
 */
export const ModelSourceSchema = Type.Object({
  kind: Type.Literal('model'),
  provider: Name,
  model: Name,
  replayState: Type.Optional(Type.Unknown()),
});

/**
 * The source of a model's reply.
 *
 * @example
 * const source: ModelSource = { kind: 'model', provider: 'deepseek-official', model: 'deepseek-v4-flash' };
 */
export type ModelSource = Type.Static<typeof ModelSourceSchema>;

/**
 * The schema of {@link ToolSource}.
 *
 * @example
 * if (Check(ToolSourceSchema, value)) use(value);
 */
export const ToolSourceSchema = Type.Object({ kind: Type.Literal('tool'), callId: Name });

/**
 * The source of a tool result.
 *
 * @example
 * const source: ToolSource = { kind: 'tool', callId: 'call_1' };
 */
export type ToolSource = Type.Static<typeof ToolSourceSchema>;

/**
 * Any other producer, such as `system-prompt`, `compact-checkpoint` or `plugin:<name>`.
 *
 * @example
 * const source: ProducerSource = { kind: 'plugin:my-plugin', form: 'notice', summary: 'Saved' };
 */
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
 * The schema of {@link MessageSource}.
 *
 * @example
 * if (Check(MessageSourceSchema, value)) use(value);
 */
export const MessageSourceSchema = Type.Union([
  UserSourceSchema,
  ModelSourceSchema,
  ToolSourceSchema,
  ProducerSourceSchema,
]);

/**
 * Who produced a message. The set is open.
 *
 * @example
 * const source: MessageSource = { kind: 'plugin:my-plugin' };
 */
export type MessageSource = Type.Static<typeof MessageSourceSchema>;

const message = { id: Name, content: Type.Array(ContentBlockSchema), source: MessageSourceSchema };

/**
 * The schema of {@link UserMessage}.
 *
 * @example
 * if (Check(UserMessageSchema, value)) use(value);
 */
export const UserMessageSchema = Type.Object({ ...message, role: Type.Literal('user') });

/**
 * A prompt, injected context or the carrier of a replacement. It is the whole `data` of `user/message`.
 *
 * @example
 * const prompt: UserMessage = { id: 'm1', role: 'user', content: [{ type: 'text', text: 'Hi' }], source: { kind: 'user' } };
 */
export type UserMessage = Type.Static<typeof UserMessageSchema>;

/**
 * The schema of {@link AssistantMessage}.
 *
 * @example
 * if (Check(AssistantMessageSchema, value)) use(value);
 */
export const AssistantMessageSchema = Type.Object({
  ...message,
  role: Type.Literal('assistant'),
  source: ModelSourceSchema,
});

/**
 * A model's reply.
 *
 * @example
 * const calls = (reply: AssistantMessage) => reply.content.filter((block) => isBlock(block, 'tool-call'));
 */
export type AssistantMessage = Type.Static<typeof AssistantMessageSchema>;

/**
 * The schema of {@link ToolMessage}.
 *
 * @example
 * if (Check(ToolMessageSchema, value)) use(value);
 */
export const ToolMessageSchema = Type.Object({
  ...message,
  role: Type.Literal('tool'),
  source: ToolSourceSchema,
  toolCallId: Name,
  isError: Type.Optional(Type.Boolean()),
});

/**
 * A tool's result. Formats 0 to 3 store it as a `tool-result` block in a user message; `toCurrentEvent` unwraps it.
 *
 * @example
 * const failed = (result: ToolMessage) => result.isError === true;
 */
export type ToolMessage = Type.Static<typeof ToolMessageSchema>;

/**
 * The schema of {@link StateMessage}.
 *
 * @example
 * if (Check(StateMessageSchema, value)) use(value);
 */
export const StateMessageSchema = Type.Object({
  ...message,
  role: Type.Union([Type.Literal('system'), Type.Literal('developer')]),
});

/**
 * The system prompt (from format 3), or a change to the model's tools (from format 4).
 *
 * @example
 * const isPrompt = (state: StateMessage) => state.role === 'system';
 */
export type StateMessage = Type.Static<typeof StateMessageSchema>;

/**
 * The schema of {@link Message}.
 *
 * @example
 * if (Check(MessageSchema, value)) use(value);
 */
export const MessageSchema = Type.Union([
  UserMessageSchema,
  AssistantMessageSchema,
  ToolMessageSchema,
  StateMessageSchema,
]);

/**
 * Any message that the model sees, in the terms of format 4.
 *
 * @example
 * const isHuman = (message: Message) => message.source.kind === 'user';
 */
export type Message = Type.Static<typeof MessageSchema>;
