// What the helpers read from the host's chat, the same from 0.1.0-rc.8 on.

export type Select<State> = <Value>(selector: (state: State) => Value) => Value;

export interface HostTurn {
  readonly turn: number;
  /** Absent when the loaded history begins inside the turn. */
  readonly start: object | undefined;
  readonly end: { readonly seq: number; readonly data: { readonly reason: { readonly kind: string } } } | undefined;
}

export interface HostNode {
  readonly key: string;
  readonly kind: string;
  /** For a user row, the message's id. */
  readonly id: string;
  readonly anchorSeq: number;
  readonly location: { readonly kind: string; readonly turn?: HostTurn };
  readonly data: unknown;
}

export interface HostUserData {
  readonly seq: number;
  readonly content: readonly { readonly type: string; readonly text?: string }[];
}

export interface HostReplyData {
  readonly blocks: readonly { readonly kind: string; readonly text?: string }[];
  /** Absent while the reply streams. A reply that was cut off before it was logged has no id. */
  readonly finalNode?: { readonly seq: number; readonly messageId?: string };
}

export interface HostTailData {
  readonly closing: HostReplyData | null;
}

export interface HostChat {
  /** The keys of the visible nodes. A new array exactly when they change. */
  readonly order: readonly string[];
  /** One mutable store per session. `values()` gives a new array exactly when a node changes. */
  readonly nodes: { get(key: string): HostNode | undefined; values(): readonly HostNode[] };
  readonly timeline: { readonly turnOrder: readonly number[]; readonly turns: ReadonlyMap<number, HostTurn> };
}

/** The props that every session slot receives. */
export interface HostSessionProps {
  sessionId: string;
  useSession: Select<{ running: boolean; queue?: readonly unknown[]; chat?: HostChat }>;
  useChat?: Select<HostChat>;
}

export interface HostEvent {
  readonly type: string;
  readonly seq: number;
  readonly data: unknown;
  readonly surfaceOp?: unknown;
  readonly sourceEventSeqs?: readonly number[];
}

/** Teaches the chat to derive a node from an event. */
export interface HostNodeDefinition<State> {
  kind: string;
  target: 'chat';
  match(event: HostEvent): { id: string; role: 'start' } | null;
  start(context: unknown, match: { event: HostEvent }): State;
  update(context: { state: State }): State;
  buildViewNode(context: {
    key: string;
    id: string;
    state: State | undefined;
  }): (HostNode & { target: 'chat'; visibility: 'hidden' }) | null;
}

/** A tool call that has no result yet. Newer hosts omit `argsRaw` while the model is still writing it. */
export interface HostRunningCall {
  readonly name: string;
  readonly argsRaw?: string;
}

export interface HostSettledCall {
  readonly kind: 'tool-result';
  /** `null` when the call lies before the loaded part of the history. */
  readonly call: { readonly name: string; readonly argsRaw: string } | null;
  readonly content: readonly { readonly type: string }[];
  readonly isError: boolean;
  readonly meta?: unknown;
}
