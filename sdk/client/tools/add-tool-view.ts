import { registerScoped } from '../add-to-slot.tsx';
import type { ClientContext, Dispose } from '../client-context.ts';
import { drawsToolViews } from '../host-seam.ts';
import { ToolCard } from './tool-card.tsx';

const SLOT = 'tool.call.toolview';

/**
 * Draws the card of a tool made with `defineTool`. From DSH 0.1.2 on, the browser draws cards only for built-in tools.
 * Older hosts draw every tool's view themselves, and there this does nothing, unless `always` is set.
 *
 * @example
 * addToolView(ctx, 'rename_symbol');
 */
export function addToolView(ctx: ClientContext, toolName: string, { always = false } = {}): Dispose {
  return ctx.slots.inject(SLOT, () => {
    if (drawsToolViews(ctx) && !always) return () => {};
    return registerScoped(ctx, { name: SLOT, key: toolName, locale: 'conversation' }, ToolCard);
  });
}
