import { parseMarkId } from '../../contracts/replacement/mark-id.ts';
import type { ContentBlock } from '../../contracts/schemas/content.ts';
import type { ClientContext } from '../client-context.ts';
import { chatHookOf, nodeRegistryOf } from '../host-seam.ts';
import type { HostChat, HostEvent, HostNode, HostNodeDefinition } from '../host-shapes.ts';
import { useSessionHooks } from '../plugin-scope.tsx';
import { type ChatMessage, messageOf, turnOf } from './chat-row.ts';
import { ROW_SLOT } from './row-layers.ts';

/**
 * A user-role message that took the place of others in the model's context. The chat draws no row for it, and goes on
 * showing what it replaced.
 *
 * @example
 * const mine = replacements.filter((replacement: ChatReplacement) => replacement.plugin === 'my-plugin');
 */
export interface ChatReplacement {
  messageId: string;
  seq: number;
  content: readonly ContentBlock[];
  /** The message's `source`, as logged. */
  source: unknown;
  /** The plugin that made it. Compaction has none. */
  plugin: string | undefined;
  /** The `label` that it was given in `replaceContext`. */
  label: string | undefined;
  /** Whether it is the summary that the host's compaction left. */
  isCompaction: boolean;
  /** The ids of the earlier replacements that it replaced. */
  supersedes: readonly string[];
  /** The loaded messages that it replaced, directly or through those, in the chat's order. */
  replaced: readonly Omit<ChatMessage, 'sessionId'>[];
}

type Carrier = Omit<ChatReplacement, 'replaced' | 'supersedes'> & { cited: readonly number[] };

interface Reading<Value> {
  nodes: readonly HostNode[];
  order: HostChat['order'];
  carriers: number;
  fingerprint: string;
  value: Value;
}

/**
 * Follows the context replacements in each open conversation, whoever made them, from the events that the browser
 * already has: live, after a reload and in forks, with no request. `summarize` gets them oldest first, once for each
 * change. Returns a hook that gives its result for the conversation that the component belongs to.
 *
 * @example
 * const useReplacedTurns = watchReplacements(ctx, (all) => {
 *   return new Set(all.flatMap(({ replaced }) => replaced.flatMap(({ turn }) => turn ?? [])));
 * });
 * hideRows(ctx, ({ turn }) => useReplacedTurns().has(turn ?? 0));
 */
export function watchReplacements<Value>(
  ctx: ClientContext,
  summarize: (replacements: readonly ChatReplacement[]) => Value,
): () => Value {
  // A kind has one owner, and other plugins run this same code.
  const kind = `dsh-kit-replacement-${Math.random().toString(36).slice(2)}`;
  ctx.slots.inject(ROW_SLOT, () => nodeRegistryOf(ctx).register(carrierDefinition(kind)));

  // Every row asks on every streamed chunk. The first to ask reads; the answer keeps its identity until it changes.
  const readings = new WeakMap<HostChat['nodes'], Reading<Value>>();
  const read = (chat: HostChat): Value => {
    const nodes = chat.nodes.values();
    const last = readings.get(chat.nodes);
    if (last?.nodes === nodes) return last.value;

    const carriers = nodes.filter((node) => node.kind === kind).map((node) => node.data as Carrier);
    if (last?.order === chat.order && last.carriers === carriers.length) {
      last.nodes = nodes;
      return last.value;
    }
    const replacements = resolve(carriers, chat);
    const fingerprint = fingerprintOf(replacements);
    const value = last?.fingerprint === fingerprint ? last.value : summarize(replacements);
    readings.set(chat.nodes, { nodes, order: chat.order, carriers: carriers.length, fingerprint, value });
    return value;
  };
  return () => chatHookOf(useSessionHooks())(read);
}

function carrierDefinition(kind: string): HostNodeDefinition<Carrier> {
  return {
    kind,
    target: 'chat',
    match: ({ type, seq, surfaceOp }) =>
      type === 'user/message' && typeof surfaceOp === 'object' ? { id: String(seq), role: 'start' } : null,
    start: (_context, { event }) => carrierOf(event),
    update: ({ state }) => state,
    buildViewNode: ({ key, id, state }) => {
      if (state === undefined) return null;
      const place = { target: 'chat', anchorSeq: state.seq, location: { kind: 'session' } } as const;
      return { key, id, kind, ...place, visibility: 'hidden', data: state };
    },
  };
}

function carrierOf({ seq, data, sourceEventSeqs = [] }: HostEvent): Carrier {
  const { id, content, source } = data as Pick<Carrier, 'content' | 'source'> & { id: string };
  // Before format 4 a source is `{kind: 'plugin', plugin}`, also for the host's compaction.
  const { kind, plugin: writer = /^plugin:(.+)/.exec(kind)?.[1] } = source as { kind: string; plugin?: string };
  const isCompaction = kind === 'compact-checkpoint' || writer === 'compact';
  const { label, plugin = isCompaction ? undefined : writer } = parseMarkId(id) ?? {};
  return { messageId: id, seq, content, source, plugin, label, isCompaction, cited: sourceEventSeqs };
}

/** A replacement is logged after what it replaces, so that of any loaded message is loaded too. */
function resolve(carriers: readonly Carrier[], chat: HostChat): ChatReplacement[] {
  if (carriers.length === 0) return [];
  const messages = new Map<number, ChatReplacement['replaced']>();
  for (const node of chat.nodes.values()) {
    const message = messageOf(node, turnOf(node, chat));
    if (message) messages.set(message.seq, [message]);
  }

  const carrierIds = new Map(carriers.map((carrier) => [carrier.seq, carrier.messageId]));
  return carriers.toSorted(bySeq).map(({ cited, ...carrier }) => {
    const replaced = [...new Set(cited.flatMap((seq) => messages.get(seq) ?? []))].sort(bySeq);
    messages.set(carrier.seq, replaced);
    return { ...carrier, replaced, supersedes: cited.flatMap((seq) => carrierIds.get(seq) ?? []) };
  });
}

function bySeq(left: { seq: number }, right: { seq: number }): number {
  return left.seq - right.seq;
}

/** Logged events never change. What can is how many are loaded. */
function fingerprintOf(replacements: readonly ChatReplacement[]): string {
  return replacements.map(({ seq, replaced }) => `${seq}:${replaced.length}`).join();
}
