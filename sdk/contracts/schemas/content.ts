import * as Type from 'typebox';

/**
 * The schema of {@link TextBlock}.
 *
 * @example
 * if (Check(TextBlockSchema, value)) use(value);
 */
export const TextBlockSchema = Type.Object({ type: Type.Literal('text'), text: Type.String() });

/**
 * Text that the model reads or wrote.
 *
 * @example
 * const block: TextBlock = { type: 'text', text: 'Hello' };
 */
export type TextBlock = Type.Static<typeof TextBlockSchema>;

/**
 * The schema of {@link ReasoningBlock}.
 *
 * @example
 * if (Check(ReasoningBlockSchema, value)) use(value);
 */
export const ReasoningBlockSchema = Type.Object({ type: Type.Literal('reasoning'), text: Type.String() });

/**
 * The model's thinking.
 *
 * @example
 * const block: ReasoningBlock = { type: 'reasoning', text: 'The file comes first.' };
 */
export type ReasoningBlock = Type.Static<typeof ReasoningBlockSchema>;

const attachment = {
  attachmentId: Type.String({ minLength: 1 }),
  bytes: Type.Integer({ minimum: 0 }),
  name: Type.Optional(Type.String()),
};

/**
 * The schema of {@link ImageBlock}.
 *
 * @example
 * if (Check(ImageBlockSchema, value)) use(value);
 */
export const ImageBlockSchema = Type.Object({
  type: Type.Literal('image'),
  attachment: Type.Object({
    ...attachment,
    mediaType: Type.String(),
    width: Type.Integer({ minimum: 1 }),
    height: Type.Integer({ minimum: 1 }),
  }),
});

/**
 * An image, by reference to the host's attachment store.
 *
 * @example
 * const block: ImageBlock = {
 *   type: 'image',
 *   attachment: { attachmentId: 'sha256:9f…', mediaType: 'image/png', bytes: 69, width: 1, height: 1 },
 * };
 */
export type ImageBlock = Type.Static<typeof ImageBlockSchema>;

/**
 * The schema of {@link FileBlock}.
 *
 * @example
 * if (Check(FileBlockSchema, value)) use(value);
 */
export const FileBlockSchema = Type.Object({ type: Type.Literal('file'), attachment: Type.Object(attachment) });

/**
 * An attached file, from format 2.
 *
 * @example
 * const block: FileBlock = { type: 'file', attachment: { attachmentId: 'sha256:9f…', name: 'a.pdf', bytes: 512 } };
 */
export type FileBlock = Type.Static<typeof FileBlockSchema>;

/**
 * The schema of {@link ToolCallBlock}.
 *
 * @example
 * if (Check(ToolCallBlockSchema, value)) use(value);
 */
export const ToolCallBlockSchema = Type.Object({
  type: Type.Literal('tool-call'),
  id: Type.String(),
  name: Type.String(),
  arguments: Type.String(),
});

/**
 * A call that the model asks for. `arguments` is the JSON text as the model wrote it, which need not parse.
 *
 * @example
 * const block: ToolCallBlock = { type: 'tool-call', id: 'call_1', name: 'bash', arguments: '{"command":"ls"}' };
 */
export type ToolCallBlock = Type.Static<typeof ToolCallBlockSchema>;

const knownBlocks = [
  TextBlockSchema,
  ReasoningBlockSchema,
  ImageBlockSchema,
  FileBlockSchema,
  ToolCallBlockSchema,
] as const;

/**
 * A block of a type that the kit does not know, such as format 4's `tool-addition`.
 *
 * @example
 * const block: OtherBlock = { type: 'tool-addition', toolName: 'ping' };
 */
export interface OtherBlock {
  type: string;
  [key: string]: unknown;
}

// Known types are excluded, or a text block without text would pass as an extension.
const OtherBlockSchema = Type.Unsafe<OtherBlock>({
  type: 'object',
  required: ['type'],
  properties: {
    type: {
      type: 'string',
      not: { enum: [...knownBlocks.map((block) => block.properties.type.const), 'tool-result'] },
    },
  },
});

/**
 * The schema of {@link ContentBlock}.
 *
 * @example
 * if (Check(ContentBlockSchema, value)) use(value);
 */
export const ContentBlockSchema = Type.Union([...knownBlocks, OtherBlockSchema]);

/**
 * One part of a message. The set is open: narrow it with `isBlock`.
 *
 * @example
 * const content: ContentBlock[] = [{ type: 'text', text: 'Hello' }];
 */
export type ContentBlock = Type.Static<typeof ContentBlockSchema>;

/**
 * The blocks whose fields the kit knows.
 *
 * @example
 * const types: KnownBlock['type'][] = ['text', 'image'];
 */
export type KnownBlock = Type.Static<(typeof knownBlocks)[number]>;
