// The seam for sessions that are not live: `apiProxy` up to 0.1.1, `sessionController` from 0.1.2.
import { randomUUID } from 'node:crypto';
import { errorMessage } from '../../contracts/error-message.ts';
import { askHost, sentence } from './ask-host.ts';
import { ContextError } from './context-error.ts';
import { findService, service } from './host-types.ts';
import type { HostAgent, HostSession, ModelChoice, ModelsResult, SessionContext, StoredSession } from './host-types.ts';

/** Reads a session from storage without making it live. */
export function readStored(ctx: SessionContext, sessionId: string): Promise<StoredSession> {
  const store = findService(ctx, 'sessionController') ?? service(ctx, 'sessionPersistence');
  const reading = store.inspect(sessionId).catch((cause: unknown) => {
    // Neither generation has a code for this on the error it throws.
    if (errorMessage(cause) !== `session "${sessionId}" not found`) throw cause;
    throw new ContextError('session-not-found', `There is no session ${JSON.stringify(sessionId)}.`, { cause });
  });
  return askHost('read the session', reading);
}

/**
 * Whether the host has the session in memory with its agent. The SDK opens any other session when it has to write,
 * except a subagent's: the host lets only its parent do that.
 *
 * @example
 * const isReadOnly = conversation.header.origin === 'subagent' && !isSessionOpen(ctx, sessionId);
 */
export function isSessionOpen(ctx: SessionContext, sessionId: string): boolean {
  return service(ctx, 'agents').get(sessionId) !== undefined;
}

/** The session's agent. The host itself resumes a cold one, and so gives it its preset, tools and model. */
export async function wakeAgent(ctx: SessionContext, sessionId: string, signal?: AbortSignal): Promise<HostAgent> {
  const agents = service(ctx, 'agents');
  const live = agents.get(sessionId);
  if (live !== undefined) return live;

  const refusal = await askHost('open the session', resume(ctx, sessionId), signal);
  const woken = agents.get(sessionId);
  if (woken !== undefined) return woken;
  // Throws the more exact error if there is no such session.
  await readStored(ctx, sessionId);
  throw new ContextError('agent-unavailable', `The host did not open the session: ${sentence(refusal ?? 'no agent')}`);
}

/** Resolves with the host's reason if it refuses. */
async function resume(ctx: SessionContext, sessionId: string): Promise<string | undefined> {
  const controller = findService(ctx, 'sessionController');
  if (controller) return (await controller.resolveAgent(sessionId)).error?.message;
  const result = await listModels(ctx, sessionId);
  return result.ok ? undefined : result.error.message;
}

/** The model that the session's next request goes to. */
export async function currentModel(ctx: SessionContext, session: HostSession): Promise<ModelChoice> {
  if (findService(ctx, 'sessionController')) {
    const picked = service(ctx, 'sessionProjections').stateOf(session, 'modelSelection')?.pending;
    if (picked) return picked;
  } else if (findService(ctx, 'apiProxy')) {
    // Here a choice that no request has used yet is in no log, only in the API's memory.
    const result = await listModels(ctx, session.header.id);
    if (result.ok) return result.value.current;
  }
  return session.requestHeader()?.config ?? service(ctx, 'agentDefaultModel').currentSelection();
}

/** The one call of `apiProxy` that resumes a session and does nothing else to it. */
async function listModels(ctx: SessionContext, sessionId: string): Promise<ModelsResult> {
  const { result } = await service(ctx, 'apiProxy').sessions.models({ rpcId: randomUUID(), payload: { sessionId } });
  return result;
}
