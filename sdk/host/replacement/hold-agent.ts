import { withinLimit } from '../bounded-wait.ts';
import { askHost, sentence, throwIfCancelled, WAIT_LIMIT_MS } from './ask-host.ts';
import { ContextError } from './context-error.ts';
import { conversationOf } from './get-conversation.ts';
import { type HostAgent, type HostSession, service, type SessionContext } from './host-types.ts';

/**
 * Runs `job` as the session's only writer. The lock is the agent's maintenance phase: the host owns it, so it also
 * excludes other plugins' copies of the SDK, and prompts that arrive meanwhile wait for it to end.
 */
export function holdAgent<T>(
  agent: HostAgent,
  signal: AbortSignal | undefined,
  job: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  if (agent.status === 'running') throw agentBusy();
  try {
    return agent.runMaintenance((stopped) => job(signal ? AbortSignal.any([signal, stopped]) : stopped));
  } catch (cause) {
    throw new ContextError('operation-in-progress', 'Another change to this session is under way.', { cause });
  }
}

export function agentBusy(): ContextError {
  return new ContextError('agent-busy', 'The model is still replying. Stop it or wait, then try again.');
}

/** Stops a running turn as the stop button does, keeping queued prompts. */
export async function stopTurn(agent: HostAgent, signal: AbortSignal | undefined): Promise<void> {
  if (agent.status !== 'running') return;
  // A subagent's turn belongs to its parent, which is waiting for the result.
  if (agent.session.header.origin === 'subagent') throw agentBusy();
  throwIfCancelled(signal);
  const { enteringPrompts } = conversationOf(agent);
  // Node's fetch adds a `stack` to a cause that is not frozen, and DSH 0.1.0-rc.8 then fails to log the turn's end.
  agent.cancel(Object.freeze({ kind: 'user' }), { keepInbox: true });
  // The signal is left out: the prompts that the turn had taken must go back whatever becomes of the change.
  await askHost('stop the running turn', agent.whenIdle());
  for (const prompt of enteringPrompts.toReversed()) {
    const isKept = conversationOf(agent).entry(prompt.id) ?? agent.inbox.nextTurn.find(({ id }) => id === prompt.id);
    if (!isKept) agent.inbox.prepend('next-turn', prompt);
  }
}

/** The last check before a write, with no await between it and the write. */
export function assertStillLive(ctx: SessionContext, agent: HostAgent, signal: AbortSignal | undefined): void {
  throwIfCancelled(signal);
  if (service(ctx, 'agents').get(agent.session.header.id) !== agent) {
    throw new ContextError('agent-unavailable', 'The host closed the session meanwhile.');
  }
}

/** Waits until what was written is on disk. No signal ends this wait: it is too late to call the change off. */
export async function flush(ctx: SessionContext, session: HostSession): Promise<void> {
  try {
    await withinLimit(service(ctx, 'sessions').flush(session), WAIT_LIMIT_MS);
  } catch (cause) {
    throw new ContextError('flush-failed', `Saving the session failed: ${sentence(cause)}`, {
      cause,
      written: 'unsaved',
    });
  }
}
