import type { TextBlock } from '../../contracts/schemas/content.ts';
import type { ToolCallView, ToolResultView } from '../../contracts/schemas/tool-view.ts';
import type { LiveAgent } from '../live-session.ts';

export type Json = null | boolean | number | string | Json[] | { [key: string]: Json };

/** The host brands the ids in other blocks, so only text can be typed to fit its declarations without importing them. */
export type HostBlocks = TextBlock[];
type HostView<View> = View extends unknown ? Omit<View, 'content'> : never;

/**
 * A tool in the form that `ctx.tools.register` takes. Make one with `defineTool`.
 *
 * @example
 * const tools: HostTool[] = [wordCount, lineCount];
 * for (const tool of tools) ctx.tools.register(tool);
 */
export interface HostTool {
  name: string;
  description: string;
  parameters: Record<string, unknown>;
  output: {
    schema: object;
    render(args: unknown, value: unknown): HostBlocks;
    presentationMeta?(args: unknown, value: unknown): Json;
  };
  timeoutMs?: number;
  execute(args: unknown, call: ToolCall): Promise<unknown>;
  isConcurrencySafe?(args: unknown): boolean;
  presentCall?(args: unknown): HostView<ToolCallView> | undefined;
  presentResult?(args: unknown, result: { isError: boolean; meta?: unknown }): HostView<ToolResultView> | undefined;
}

/**
 * The second argument of a tool's `execute`.
 *
 * @example
 * const execute = ({ url }: { url: string }, { signal }: ToolCall) => fetch(url, { signal }).then((page) => page.text());
 */
export interface ToolCall {
  readonly callId: string;
  /** Aborts when the turn is cancelled or `timeoutMs` has passed. */
  readonly signal: AbortSignal;
  /** The agent that asked. `session.header.cwd` is its workspace. */
  readonly agent?: LiveAgent;
}
