import type { Static, TObject, TSchema, TUnknown } from 'typebox';
import { Check } from 'typebox/schema';
import { type ImageBlock, ImageBlockSchema, type TextBlock, TextBlockSchema } from '../../contracts/schemas/content.ts';
import { ToolCallViewSchema, ToolResultViewSchema } from '../../contracts/schemas/tool-view.ts';
import type { ToolCallView, ToolResultView } from '../../contracts/schemas/tool-view.ts';
import { schemaProblems } from '../schema-problems.ts';
import { wellFormedCopy } from '../well-formed.ts';
import { toHostSchema } from './host-schema.ts';
import type { HostBlocks, HostTool, ToolCall } from './host-tool.ts';
import { plainJson, present } from './present.ts';
import { restoreView, storeView } from './stored-view.ts';

/** What model providers accept as a function name. One tool outside it fails every request. */
const TOOL_NAME = /^[\w-]{1,64}$/;
/** The host logs any block, but its next upgrade refuses a session that holds another type or an extra key. */
const BLOCKS = [TextBlockSchema, ImageBlockSchema].map((block) => ({ ...block, additionalProperties: false }));
const RENDERED = { anyOf: [{ type: 'string' }, { type: 'array', items: { anyOf: BLOCKS } }] };

// The value is inferred as `const`, or `{ kind: 'a' }` would widen and miss its schema. That also makes it read-only.
type Frozen<T> = T extends object ? { readonly [Key in keyof T]: Frozen<T[Key]> } : T;
type Thawed<T> = T extends object ? { -readonly [Key in keyof T]: Thawed<T[Key]> } : T;

/** The output schema's type where there is one, and otherwise whatever `execute` returns. */
type ToolValue<Value, Output extends TSchema> = Output extends TUnknown ? Thawed<Value> : Static<Output>;

/**
 * What {@link defineTool} takes.
 *
 * @example
 * const Parameters = Type.Object({ text: Type.String() });
 * const definition: ToolDefinition<typeof Parameters, number> = {
 *   name: 'text_length',
 *   description: 'Counts characters.',
 *   parameters: Parameters,
 *   execute: ({ text }) => text.length,
 * };
 */
export interface ToolDefinition<Parameters extends TObject, Value, Output extends TSchema = TUnknown> {
  name: string;
  description: string;
  parameters: Parameters;
  /** Checks the value, and tells Code Mode its type. */
  output?: Output;
  timeoutMs?: number;
  /** Lets calls run beside other calls. Only for tools that change nothing. */
  concurrent?: boolean;
  /** Gets validated arguments and returns a JSON value. A throw becomes an error result that the model reads. */
  execute: (args: Static<Parameters>, call: ToolCall) => Value | Promise<Value>;
  /** What the model reads. By default a string value as it is, and any other as JSON. */
  render?: (args: Static<Parameters>, value: NoInfer<ToolValue<Value, Output>>) => string | (TextBlock | ImageBlock)[];
  /** The card of a running call, on hosts that call presenters. */
  callView?: (args: Static<Parameters>) => ToolCallView | undefined;
  /** The card of a successful call. It is computed once and stored with the result. */
  view?: (args: Static<Parameters>, value: NoInfer<ToolValue<Value, Output>>) => ToolResultView | undefined;
}

/**
 * Defines a tool with TypeBox parameters and a typed card, with no import from the host. A fault in `render`,
 * `callView` or `view` is reported and never fails the call.
 *
 * @example
 * ctx.tools.register(
 *   defineTool({
 *     name: 'shout',
 *     description: 'Puts a text in capitals.',
 *     parameters: Type.Object({ text: Type.String() }),
 *     execute: ({ text }) => text.toUpperCase(),
 *     view: ({ text }, loud) => ({ card: 'diff', diffs: [{ path: 'text', oldText: text, newText: loud }] }),
 *   }),
 * );
 */
export function defineTool<
  Parameters extends TObject,
  const Value extends Frozen<Static<Output>>,
  Output extends TSchema = TUnknown,
>(tool: ToolDefinition<Parameters, Value, Output>): HostTool {
  const { name, description, parameters, output, timeoutMs, render, callView, view } = tool;
  if (!TOOL_NAME.test(name)) throw new TypeError(`Rename tool "${name}": use 1 to 64 letters, digits, "_" or "-".`);
  type Args = Static<Parameters>;

  return {
    name,
    description,
    parameters: toHostSchema(plainJson(parameters)),
    ...(timeoutMs !== undefined && { timeoutMs }),
    ...(tool.concurrent && { isConcurrencySafe: () => true }),
    async execute(args, call) {
      assertFits(parameters, args, 'arguments');
      const value = plainJson(await tool.execute(args as Args, call));
      if (output) assertFits(output, value, 'value');
      return value;
    },
    output: {
      schema: toHostSchema(plainJson(output)),
      render(args: Args, value: ToolValue<Value, Output>) {
        const rendered = present(`render() of tool ${name}`, RENDERED, () => render?.(args, value));
        if (Array.isArray(rendered)) return wellFormedCopy(rendered) as HostBlocks;
        const shown = rendered ?? value;
        return wellFormedCopy([{ type: 'text', text: typeof shown === 'string' ? shown : JSON.stringify(shown) }]);
      },
      ...(view && {
        presentationMeta: (args: Args, value: ToolValue<Value, Output>) =>
          storeView(present(`view() of tool ${name}`, ToolResultViewSchema, () => view(args, value))),
      }),
    },
    ...(callView && {
      presentCall(args: unknown) {
        // Logged arguments may predate the schema, or be a model's invalid attempt.
        if (!Check(parameters, args)) return undefined;
        return present(`callView() of tool ${name}`, ToolCallViewSchema, () => callView(args));
      },
    }),
    ...(view && { presentResult: (_args, { isError, meta }) => (isError ? undefined : restoreView(meta)) }),
  };
}

function assertFits(schema: TSchema, value: unknown, subject: string): void {
  const problems = schemaProblems(schema, value, subject);
  if (problems !== undefined) throw new TypeError(`Invalid ${subject}: ${problems}`);
}
