import type { ContentBlock } from '../contracts/schemas/content.ts';
import type { LiveAgent, LiveEvent, LiveSession } from './live-session.ts';
import type { ToolCall } from './tools/host-tool.ts';

/**
 * The host events that `ctx.on` may name. Add others by module augmentation.
 *
 * @example
 * declare module 'dsh-plugin-kit/host' {
 *   interface HostEvents {
 *     'clock/tick'(now: number): void;
 *   }
 * }
 */
export interface HostEvents {
  /** A session became live: a new one, or a stored one that was opened. A throw keeps it from opening. */
  'session/created'(session: LiveSession): void;
  /** An event was logged. Up to 0.1.2 that includes each chunk of a reply. */
  'session/event'(session: LiveSession, event: LiveEvent): void;
  'session/disposed'(session: LiveSession): void;

  /** A live session can now run turns. A throw keeps it from opening. */
  'agent/created'(change: { agent: LiveAgent }): void;
  'agent/status'(change: { agent: LiveAgent; status: LiveAgent['status'] }): void;
  /**
   * A model request is about to be made. Return what `next` gives, less or with changed messages, or reject the step.
   * A message of your own does not fit the type: its source depends on the host, so add it with `addMessage`.
   */
  'agent/pre-step'<Message extends StepMessage>(
    step: { agent: LiveAgent; messages: readonly Message[]; turn: number; step: number; signal: AbortSignal },
    next: () => Promise<StepDecision<Message>>,
  ): Promise<StepDecision<Message>>;
  /** The model is done. The turn waits for this listener, and goes on if a message is added meanwhile. */
  'agent/turn-stopping'(stop: { agent: LiveAgent; turn: number; signal: AbortSignal }): Promise<void> | void;
  'agent/error'(failure: { agent: LiveAgent; turn: number; step: number; error: unknown }): void;
  'agent/disposed'(change: { agent: LiveAgent }): void;

  /** A tool is about to run. Return `next()` to leave the decision to others. */
  'tools/pre-execute'<Decision>(call: NamedToolCall, next: () => Promise<Decision>): Promise<Decision | ToolObjection>;
  'tools/result'(call: NamedToolCall, result: { readonly isError: boolean; readonly meta?: unknown }): void;
  /** The list of tools changed. The listener cannot be async, since its rejection would end the host. */
  'tools/change'(): undefined;
}

interface StepMessage {
  readonly id: string;
  readonly content: readonly ContentBlock[];
  /** `user` marks a person's prompt. */
  readonly source: { readonly kind: string };
}

type StepDecision<Message> = { kind: 'reject' } | { kind: 'enter'; messages: Message[] };

type ToolObjection = { kind: 'deny'; reason: string } | { kind: 'ask'; reason?: string };

interface NamedToolCall extends ToolCall {
  readonly name: string;
  /** As the model gave them, not yet validated. */
  readonly arguments: unknown;
}
