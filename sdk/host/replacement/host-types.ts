// The members of the host's session services that this folder uses, across all session formats.
import type { StoredEvent } from '../../contracts/current-event.ts';
import type { ConversationHeader } from '../../contracts/replacement/conversation.ts';
import type { UserMessage } from '../../contracts/schemas/message.ts';
import type { HostContext } from '../context.ts';
import { ContextError } from './context-error.ts';

/**
 * Any Cordis context. The session helpers look up the host's services as they need them, so they need no `inject`.
 *
 * @example
 * const countRounds = async (ctx: SessionContext, id: string) => (await getConversation(ctx, id)).rounds().length;
 */
export type SessionContext = Pick<HostContext, 'get'>;

export interface HostHeader extends ConversationHeader {
  readonly id: string;
  readonly cwd?: string;
  readonly agentPreset?: string;
}

export interface ModelChoice {
  provider: string;
  model: string;
}

export type ModelsResult = { ok: true; value: { current: ModelChoice } } | { ok: false; error: { message: string } };

export interface MeterNode {
  seq: number;
  tokens: number;
  heuristicTokens?: number;
}

export type SurfaceIntent = Pick<StoredEvent, 'surfaceOp' | 'sourceEventSeqs'>;

export interface HostSession {
  readonly header: HostHeader;
  /** The seq of the next event. */
  readonly seq: number;
  /** Up to 0.1.1. */
  readonly events?: readonly StoredEvent[];
  /** From 0.1.2. */
  snapshotEvents?(fromSeq?: number): readonly StoredEvent[];
  /** From 0.1.2. */
  readonly inheritedEventCount?: number;
  append(type: string, data: unknown, intent?: SurfaceIntent): unknown;
  /** Late 0.2.x only. */
  append(batch: [type: string, data: unknown, intent: SurfaceIntent][]): unknown;
  requestHeader(): { config: ModelChoice } | undefined;
}

export interface HostAgent {
  readonly session: HostSession;
  /** Maintenance counts as idle. */
  readonly status: 'idle' | 'running';
  readonly inbox: {
    readonly nextTurn: readonly UserMessage[];
    prepend(target: 'next-turn', message: UserMessage): void;
    remove(messageId: string): boolean;
  };
  followup(message: UserMessage): void;
  inject(message: UserMessage): void;
  cancel(cause: { kind: 'user' }, options: { keepInbox: true }): void;
  whenIdle(): Promise<void>;
  /** Throws at once, without running the job, unless the agent is doing nothing at all. */
  runMaintenance<T>(job: (signal: AbortSignal) => Promise<T>): Promise<T>;
}

export interface Services {
  sessions: {
    get(id: string): HostSession | undefined;
    flush(session: HostSession): Promise<unknown>;
  };
  agents: {
    get(id: string): HostAgent | undefined;
    create(options: object): Promise<{ agent: HostAgent; dispose(): Promise<void> }>;
  };
  tokenMeter: {
    measure(session: HostSession): { nodes: readonly MeterNode[] };
  };
  llm: {
    resolveModelInfo(provider: string, model: string): Promise<{ inputModalities?: readonly string[] }>;
  };
  attachments: {
    readImage(reference: object): Promise<unknown>;
    /** From format 2. */
    readFileStream(reference: object): AsyncIterable<unknown>;
  };
  workspaceRegistry: {
    list(): readonly { sessionIds: readonly string[]; attachSession(id: string): Promise<void> }[];
  };
  /** Up to 0.1.1. */
  sessionPersistence: { inspect(id: string): Promise<StoredSession> };
  /** Up to 0.1.1. */
  apiProxy: {
    sessions: {
      models(request: { rpcId: string; payload: { sessionId: string } }): Promise<{ result: ModelsResult }>;
    };
  };
  /** From 0.1.2. */
  sessionController: {
    inspect(id: string): Promise<StoredSession>;
    resolveAgent(id: string): Promise<{ error?: { message: string } }>;
    fork(request: { sessionId: string; atSeq: number }): Promise<{ sessionId: string }>;
  };
  /** From 0.1.2. */
  sessionProjections: {
    stateOf(session: HostSession, key: 'modelSelection'): { pending: ModelChoice | null } | undefined;
  };
  agentDefaultModel: { currentSelection(): ModelChoice };
}

export interface StoredSession {
  readonly meta: HostHeader;
  readonly events: readonly StoredEvent[];
}

export function findService<Name extends keyof Services>(ctx: SessionContext, name: Name): Services[Name] | undefined {
  return ctx.get(name) as Services[Name] | undefined;
}

export function service<Name extends keyof Services>(ctx: SessionContext, name: Name): Services[Name] {
  const found = findService(ctx, name);
  if (found === undefined) throw new ContextError('host-unsupported', `This host is not running its ${name} service.`);
  return found;
}

/** The events of a live session from `fromSeq` on. */
export function eventsFrom(session: HostSession, fromSeq: number): readonly StoredEvent[] {
  // `events` copies the whole log after every append, so it is not touched when there is nothing new.
  if (fromSeq === session.seq) return [];
  if (session.snapshotEvents) return session.snapshotEvents(fromSeq);
  if (session.events) return session.events.slice(fromSeq);
  throw new ContextError('host-unsupported', "This host gives plugins no way to read a session's events.");
}
