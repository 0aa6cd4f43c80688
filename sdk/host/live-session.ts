// Only the members that every host has, and none that writes: the host accepts writes that later break a session.
import type { StoredEvent } from '../contracts/current-event.ts';

/**
 * A session that the host has in memory. Read it with `getConversation`, and write with `addMessage` or
 * `replaceContext`.
 *
 * @example
 * const workspaceOf = (session: LiveSession) => session.header.cwd;
 */
export interface LiveSession {
  readonly id: string;
  /** The seq of the next event. */
  readonly seq: number;
  readonly header: {
    /** The session format. */
    readonly version: number;
    /** The workspace. */
    readonly cwd?: string;
    readonly parentSession?: string;
    /** `subagent` for a subagent's session. */
    readonly origin?: string;
  };
}

/**
 * What runs the turns of a live session. It has the session's id.
 *
 * @example
 * const isBusy = (agent: LiveAgent) => agent.status === 'running';
 */
export interface LiveAgent {
  readonly id: string;
  readonly session: LiveSession;
  readonly status: 'idle' | 'running';
  whenIdle(): Promise<void>;
}

/**
 * An event as the running host spells it. `toCurrentEvent` makes it the same on every host.
 *
 * @example
 * const messageIn = (session: LiveSession, event: LiveEvent) => messageOf(toCurrentEvent(event, session.header.version));
 */
export type LiveEvent = StoredEvent;
