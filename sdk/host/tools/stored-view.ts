import { Check } from 'typebox/schema';
import { fieldsOf } from '../../contracts/json.ts';
import { ToolResultViewSchema, type ToolResultView } from '../../contracts/schemas/tool-view.ts';
import type { Json } from './host-tool.ts';

const VIEW_FORMAT = 1;
/** The view stays in the session log for good, and travels to the browser with every page of history. */
const MAX_VIEW_BYTES = 1024 * 1024;

/**
 * The `meta` of a result. It is the finished view, because from 0.1.2 on the browser gets nothing else: presenters
 * are no longer called, and the tool's value is never logged.
 */
export function storeView(view: ToolResultView | undefined): Json {
  const meta = { ...view, viewFormat: VIEW_FORMAT } as Json;
  return Buffer.byteLength(JSON.stringify(meta)) <= MAX_VIEW_BYTES ? meta : storeView(undefined);
}

/** Gives nothing for `meta` that holds no view, such as that of the plugin's releases before it used the SDK. */
export function restoreView(meta: unknown): ToolResultView | undefined {
  const { viewFormat: _, ...view } = fieldsOf(meta);
  return Check(ToolResultViewSchema, view) ? view : undefined;
}
