import type { HostChat, HostNode, HostReplyData, HostTailData, HostUserData } from '../host-shapes.ts';

/**
 * A logged message, as the chat shows it.
 *
 * @example
 * function Pin({ message }: { message: ChatMessage }) {
 *   return <ActionButton label="Pin" icon="Check" onClick={() => pin(message.sessionId, message.messageId)} />;
 * }
 */
export interface ChatMessage {
  /** The session that the row is drawn for, which in a side panel is not the selected one. */
  sessionId: string;
  /** Survives restarts, forks and upgrades. Store this, never `seq`. */
  messageId: string;
  seq: number;
  /** Absent for a message that was added between turns. */
  turn: number | undefined;
  role: 'user' | 'assistant';
  /** The logged Markdown, whatever an overlay shows. */
  text: string;
}

/**
 * One row of the chat.
 *
 * @example
 * hideRows(ctx, (row: ChatRow) => row.kind === 'context');
 */
export interface ChatRow {
  sessionId: string;
  /** The host's name: `user`, `steering`, `assistant-step`, `tool-call`, `turn-tail`, `context`, `turn-error`, … */
  kind: string;
  /** Absent for a row between turns, such as a command's. */
  turn: number | undefined;
  /** Where the row sorts in the log. Fractional for a row that has no event of its own. */
  seq: number;
  /** Set on a user's message, on a reply once it is logged, and on the `turn-tail` that holds that reply's buttons. */
  message: ChatMessage | undefined;
}

export const USER_KINDS: readonly string[] = ['user', 'steering'];
export const REPLY_KIND = 'assistant-step';
export const TAIL_KIND = 'turn-tail';

/** History is loaded in pages that often begin at a prompt, after the start of its turn. The host then gives it none. */
export function turnOf(node: HostNode, { timeline }: HostChat): number | undefined {
  if (node.location.turn) return node.location.turn.turn;
  const first = timeline.turns.get(timeline.turnOrder[0] ?? Number.NaN);
  if (first === undefined || first.start !== undefined) return undefined;
  return node.anchorSeq < (first.end?.seq ?? Infinity) ? first.turn : undefined;
}

export function messageOf(node: HostNode, turn: number | undefined): Omit<ChatMessage, 'sessionId'> | undefined {
  if (USER_KINDS.includes(node.kind)) {
    const { seq, content } = node.data as HostUserData;
    return { messageId: node.id, seq, turn, role: 'user', text: joinText(content) };
  }
  const reply = replyOf(node);
  if (reply?.finalNode?.messageId === undefined) return undefined;
  const { messageId, seq } = reply.finalNode;
  return { messageId, seq, turn, role: 'assistant', text: joinText(reply.blocks) };
}

export function replyOf(node: HostNode): HostReplyData | null {
  if (node.kind === REPLY_KIND) return node.data as HostReplyData;
  return node.kind === TAIL_KIND ? (node.data as HostTailData).closing : null;
}

/** The chat tags a user's blocks with `type`, and a reply's with `kind`. */
interface Block {
  readonly type?: string;
  readonly kind?: string;
  readonly text?: string;
}

function isText(block: Block): boolean {
  return (block.type ?? block.kind) === 'text';
}

/** Joined as the host's Copy button joins them. */
function joinText(blocks: readonly Block[]): string {
  return blocks.map((block) => (isText(block) ? block.text : '')).join('');
}

/** Puts `replacement` where the first text block was, and keeps images and reasoning. */
function replaceText(blocks: readonly Block[], replacement: Block): Block[] {
  const first = blocks.findIndex(isText);
  return blocks.filter((block) => !isText(block)).toSpliced(first === -1 ? blocks.length : first, 0, replacement);
}

/** A copy of a message's node that says something else. */
export function withText(node: HostNode, text: string): HostNode {
  const reply = replyOf(node);
  if (reply === null) {
    const data = node.data as HostUserData;
    return { ...node, data: { ...data, content: replaceText(data.content, { type: 'text', text }) } };
  }
  const edited = { ...reply, blocks: replaceText(reply.blocks, { kind: 'text', text }) };
  return { ...node, data: node.kind === TAIL_KIND ? { ...(node.data as HostTailData), closing: edited } : edited };
}
