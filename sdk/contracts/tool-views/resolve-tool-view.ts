import { fieldsOf, isRecord, itemsOf, type JsonRecord } from '../json.ts';
import type { ToolResultView } from '../schemas/tool-view.ts';
import { BUILT_IN_CARDS } from './built-in-cards.ts';
import { isToolResultView } from './view-shapes.ts';

/**
 * A tool result as it is logged or sent to a client, with the name and arguments of its call.
 *
 * @example
 * const raw: RawToolResult = { name: 'bash', arguments: '{"command":"ls"}', content: [{ type: 'text', text: 'a' }] };
 */
export interface RawToolResult {
  name: string;
  /** The JSON text that the model wrote. */
  arguments?: string;
  content?: readonly unknown[];
  meta?: unknown;
  isError?: boolean;
  /** The view that the host sent beside the event, on hosts that send one. */
  view?: unknown;
}

function parseArguments(json: string | undefined): JsonRecord {
  try {
    return fieldsOf(JSON.parse(json ?? '{}'));
  } catch {
    // The stored meta is enough for most cards.
    return {};
  }
}

function onlyText(content: unknown): string | undefined {
  const [block, ...others] = itemsOf(content).map(fieldsOf);
  return others.length === 0 && block?.type === 'text' && typeof block.text === 'string' ? block.text : undefined;
}

function candidateFor(result: RawToolResult): unknown {
  if (isToolResultView(result.view)) return result.view;
  if (result.isError) return undefined;
  const { meta } = result;
  if (meta !== undefined && !isRecord(meta)) return undefined;
  if (meta?.card !== undefined) return meta;
  const present = BUILT_IN_CARDS.get(result.name);
  return present?.({ input: parseArguments(result.arguments), meta: meta ?? {}, text: onlyText(result.content) });
}

/**
 * The card for a raw tool result. A valid card on the wire wins; else the host's built-in tools get the card that
 * the host derives for them. Errors, other tools and malformed meta give `generic`. It never throws.
 *
 * @example
 * const view = resolveToolView({ name: 'edit', arguments: call.arguments, content, meta, isError });
 * if (view.card === 'diff') draw(view.diffs);
 */
export function resolveToolView(result: RawToolResult): ToolResultView {
  try {
    const candidate = candidateFor(result);
    if (isToolResultView(candidate)) return candidate;
  } catch {
    // A value that is not JSON, such as a cycle or a throwing getter, is malformed like any other.
  }
  return { card: 'generic' };
}
