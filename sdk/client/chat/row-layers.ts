// The host draws each chat row with the lowest-priority entry for its kind, and has no way to wrap one. A layer is an
// entry that renders the next entry beneath it, so layers stack, also across plugins with their own copies of this file.
// Those copies meet only through the ledger, the priorities below and the `dshKit…` props: never change their meaning.
import { type ComponentType, createElement, memo, type ReactNode } from 'react';
import type { ClientContext, Dispose, SlotEntry, SlotSeats } from '../client-context.ts';
import type { HostNode, HostSessionProps } from '../host-shapes.ts';

export const ROW_SLOT = 'conversation.chat.node';

/** Far below the -1 that a hand-written shadow takes, since the host throws at whoever registers a priority second. */
export const DEPTH = { actions: -1000, footer: -2000, overlay: -3000, hide: -4000 } as const;

export interface RowProps extends HostSessionProps {
  node: HostNode;
  /** Newer hosts draw one reply as two rows, `reasoning` and `response`. */
  groupPart?: string;
  renderSlot?: unknown;
  renderSlotChain?: unknown;
  /** The node as logged, once an overlay has passed down another. */
  dshKitLoggedNode?: HostNode;
}

export interface Layer {
  depth: number;
  /** Default: every kind, including those of other plugins. */
  kinds?: readonly string[];
  wrap(Beneath: ComponentType<RowProps>): (props: RowProps) => ReactNode;
}

interface Placement {
  priority: number;
  beneath: SlotEntry;
  remove: Dispose;
}

export function loggedNode(props: RowProps): HostNode {
  return props.dshKitLoggedNode ?? props.node;
}

export function addLayer(ctx: ClientContext, layer: Layer): Dispose {
  return ctx.slots.inject(ROW_SLOT, () => {
    const placements = new Map<string, Placement>();
    const restack = (): void => {
      for (const kind of layer.kinds ?? kindsInLedger(ctx)) place(ctx, layer, kind, placements);
    };
    const unsubscribe = ctx.slots.subscribe(ROW_SLOT, restack);
    restack();
    return () => {
      unsubscribe();
      for (const { remove } of placements.values()) remove();
    };
  });
}

function kindsInLedger(ctx: ClientContext): Set<string> {
  return new Set(ctx.slots.entries(ROW_SLOT).flatMap((entry) => entry.options.key ?? []));
}

/** Puts the layer over whatever is now beneath it. Entries come and go with plugins, in any order. */
function place(ctx: ClientContext, layer: Layer, kind: string, placements: Map<string, Placement>): void {
  const stack = ctx.slots.entries(ROW_SLOT).filter((entry) => entry.options.key === kind);
  const placed = placements.get(kind);
  const priority = placed?.priority ?? freePriority(stack, layer.depth);
  const beneath = stack.find((entry) => (entry.options.priority ?? 0) > priority);
  if (beneath === placed?.beneath) return;

  placed?.remove();
  placements.delete(kind);
  if (beneath === undefined) return;
  const remove = ctx.slots.register(
    { name: ROW_SLOT, key: kind, priority, ...seatsOf(beneath) },
    memo(layer.wrap(componentOf(beneath))),
  );
  placements.set(kind, { priority, beneath, remove });
}

function freePriority(stack: readonly SlotEntry[], depth: number): number {
  const taken = new Set(stack.map((entry) => entry.options.priority));
  let priority = depth;
  while (taken.has(priority)) priority--;
  return priority;
}

/**
 * The host builds props for the top entry alone, so a layer asks for what the entry beneath it needs. Child slots can
 * be declared only once: inheriting them lets the entry beneath go on rendering its own, while the ledger, which reads
 * own keys, neither declares them again nor releases them with the layer.
 */
function seatsOf({ locale, inject, store, children }: SlotEntry): SlotSeats {
  if (children === undefined) return { locale, inject, store };
  const inherited: Record<string, { kind: string }> = {};
  for (const slot in children) inherited[slot] = { kind: 'list' };
  return { locale, inject, store, children: Object.create(inherited) as typeof inherited };
}

/** The host passes `renderSlotChain` only to an entry with a chain of its own. `renderSlot` draws the same outlet. */
function componentOf({ component, children = {} }: SlotEntry): ComponentType<RowProps> {
  const Beneath = component as ComponentType<RowProps>;
  if (!Object.values(children).some((slot) => slot.kind === 'chain')) return Beneath;
  return (props) => createElement(Beneath, { ...props, renderSlotChain: props.renderSlot });
}
