import { randomUUID } from 'node:crypto';
import { SINCE } from '../../contracts/formats.ts';
import { askHost } from './ask-host.ts';
import { ContextError } from './context-error.ts';
import { getConversation } from './get-conversation.ts';
import { eventsFrom, findService, service, type SessionContext, type StoredSession } from './host-types.ts';
import { loadValidators } from './host-validators.ts';
import { readStored, wakeAgent } from './session-access.ts';

/**
 * Makes a new session from the events before `beforeSeq`, which must lie between turns. With a mark's `firstSeq` it
 * is the conversation as it stood before that replacement, which is the way to undo one. The source is not changed.
 *
 * @returns The new session's id.
 * @throws A {@link ContextError}.
 * @example
 * const branchId = await branchSession(ctx, { sessionId, beforeSeq: mark.firstSeq });
 */
export async function branchSession(
  ctx: SessionContext,
  { sessionId, beforeSeq }: { sessionId: string; beforeSeq: number },
): Promise<string> {
  const { format } = await loadValidators(ctx);
  const { unclosedTurn } = await getConversation(ctx, sessionId);
  const live = service(ctx, 'sessions').get(sessionId);
  const { meta, events } = live ? { meta: live.header, events: eventsFrom(live, 0) } : await readStored(ctx, sessionId);
  const seed = events.slice(0, beforeSeq);
  const boundary = seed.findLast(({ type }) => type === 'turn/start' || type === 'turn/end');
  // The host closes a last turn that was left open when it opens the branch.
  const isBetweenTurns = boundary?.type === 'turn/end' || (beforeSeq === events.length && unclosedTurn !== undefined);
  if (seed.length !== beforeSeq || !isBetweenTurns) {
    throw new ContextError('bad-plan', `A branch starts after a finished turn, and seq ${beforeSeq} does not.`);
  }

  if (format >= SINCE.toolRole) {
    const forking = service(ctx, 'sessionController').fork({ sessionId, atSeq: beforeSeq - 1 });
    return (await askHost('create the branch', forking)).sessionId;
  }
  // Before format 4 the host's own fork runs on to the next turn, and so would take the replacement along.
  const branchId = await askHost('create the branch', storeFork(ctx, { meta, events: seed }));
  try {
    await askHost('list it', joinWorkspaceOf(ctx, sessionId, branchId));
    await wakeAgent(ctx, branchId);
    return branchId;
  } catch (cause) {
    const { code, reason } = cause as ContextError;
    throw new ContextError(code, `The branch ${branchId} was saved. ${reason}`, { cause, written: 'part' });
  }
}

async function storeFork(ctx: SessionContext, { meta, events }: StoredSession): Promise<string> {
  const sessionId = `session-${randomUUID()}`;
  const { cwd, agentPreset } = meta;
  const lineage = { parentSession: meta.id, ...(cwd && { cwd }), ...(agentPreset && { agentPreset }) };
  const inheritance =
    meta.version < SINCE.embeddedStreams
      ? { meta: { ...lineage, seedLength: events.length } }
      : { meta: { ...lineage, isSeeded: true }, inheritedEventCount: events.length };

  // This agent has no tools and would end with the plugin. It only gets the log onto disk, for the host to open.
  const scribe = await service(ctx, 'agents').create({ sessionId, seed: events, ...inheritance });
  try {
    await service(ctx, 'sessions').flush(scribe.agent.session);
  } finally {
    await scribe.dispose();
  }
  return sessionId;
}

async function joinWorkspaceOf(ctx: SessionContext, sourceId: string, branchId: string): Promise<void> {
  const workspaces = findService(ctx, 'workspaceRegistry')?.list();
  await workspaces?.find(({ sessionIds }) => sessionIds.includes(sourceId))?.attachSession(branchId);
}
