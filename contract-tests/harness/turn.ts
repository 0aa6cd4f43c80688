// Not from the index, which would load TypeBox on the way to every run.
import { textOf } from '../../sdk/contracts/blocks.ts';
import type { ContentBlock, ToolResultView } from '../../sdk/contracts/index.ts';
import type { HistoryEntry } from './driver/host-driver.ts';

/** One tool call of a turn, with its result. */
export interface ToolResult {
  name: string;
  /** The logged JSON text. */
  arguments: string;
  content: ContentBlock[];
  /** The text of `content`. */
  text: string;
  isError: boolean;
  /** The host's code for the error, such as `INVALID_ARGS`. */
  errorCode: string | undefined;
  meta: unknown;
  /** The card, on hosts that send one. */
  view: ToolResultView | undefined;
}

/** A turn that has ended. */
export interface Turn {
  /** `completed`, `error`, `aborted`, `max-tokens` and so on. */
  outcome: string;
  error: { code: string; message: string } | undefined;
  /** The last assistant message. */
  text: string;
  toolResults: ToolResult[];
  entries: HistoryEntry[];
}

interface ResultBody {
  content: ContentBlock[];
  isError?: boolean;
}

interface ResultData {
  message: ResultBody & { role: string; source: { callId: string } };
  error?: { code?: string };
  meta?: unknown;
}

function readToolResult({ event, view }: HistoryEntry, entries: HistoryEntry[]): ToolResult {
  const { message, error, meta } = event.data as unknown as ResultData;
  // Before format 4 the result is wrapped in one block of a user message.
  const { content, isError = false } =
    message.role === 'tool' ? message : (message.content[0] as unknown as ResultBody);
  const call = entries.find(
    (entry) => entry.event.type === 'tool/call' && entry.event.data.callId === message.source.callId,
  );
  const { name = '', arguments: json = '' } = (call?.event.data ?? {}) as { name?: string; arguments?: string };
  const card = view?.for === 'result' ? view.view : undefined;
  return { name, arguments: json, content, text: textOf(content), isError, errorCode: error?.code, meta, view: card };
}

/** Reads the entries from a `turn/start` to its `turn/end`. */
export function readTurn(entries: HistoryEntry[]): Turn {
  const { reason } = (entries.at(-1)?.event.data ?? {}) as { reason?: { kind: string; error?: Turn['error'] } };
  const reply = entries.findLast(({ event }) => event.type === 'assistant/message')?.event.data.message;
  const results = entries.filter(({ event }) => event.type === 'tool/result' && event.surfaceOp === 'append');
  return {
    outcome: reason?.kind ?? 'unknown',
    error: reason?.error,
    text: textOf((reply as ResultBody | undefined)?.content ?? []),
    toolResults: results.map((entry) => readToolResult(entry, entries)),
    entries,
  };
}
