import { isDeepStrictEqual } from 'node:util';
import type { Conversation } from '../../contracts/replacement/conversation.ts';
import { type Attachment, attachmentsOf, checkAttachments } from './check-attachments.ts';
import { commitChange } from './commit-change.ts';
import { ContextError } from './context-error.ts';
import { type Change, draftChange, type ReplacementPlan } from './draft-change.ts';
import { conversationOf, getConversation } from './get-conversation.ts';
import { agentBusy, assertStillLive, flush, holdAgent, stopTurn } from './hold-agent.ts';
import type { HostAgent, SessionContext } from './host-types.ts';
import { type HostValidators, loadValidators } from './host-validators.ts';
import { priceAndCheck } from './priced-change.ts';
import { isSessionOpen, wakeAgent } from './session-access.ts';

/**
 * What {@link replaceContext} takes.
 *
 * @example
 * const request: ReplacementRequest = { sessionId, plugin: 'my-plugin', plan: forgetLastRound };
 */
export interface ReplacementRequest<Plan = ReplacementPlan | undefined> {
  sessionId: string;
  /** The plugin's package name, stored as the source of what it writes. */
  plugin: string;
  /**
   * Decides what to replace. It is called again whenever the session may have changed, so it must do nothing else.
   * Return `undefined` if there is nothing to do, or throw to refuse.
   */
  plan: (conversation: Conversation) => Plan;
  /** With `stop`, a running turn is stopped once the plan is known to be sound. The default is to `refuse`. */
  whileRunning?: 'refuse' | 'stop';
  /** Calls the change off, up to the moment it is written. */
  signal?: AbortSignal;
}

/**
 * A replacement that is on disk.
 *
 * @example
 * const markOf = ({ id }: Replacement) => conversation.marks.find((mark) => mark.id === id);
 */
export interface Replacement {
  /** The id of its mark, and of its prompt if it has one. */
  id: string;
}

/**
 * Replaces a span of what the model sees, and can send a prompt with it. The log keeps the old messages. A cold
 * session is woken, queued prompts are kept, and nothing is written unless every check passes.
 *
 * @returns `undefined` if the plan found nothing to do.
 * @throws A {@link ContextError}, or whatever `plan` throws.
 * @example
 * await replaceContext(ctx, {
 *   sessionId,
 *   plugin: 'my-plugin',
 *   plan(conversation) {
 *     const round = conversation.rounds().at(-1);
 *     return round && { from: round.prompt.id, to: round.last.id, label: 'forget', content: '[Removed.]' };
 *   },
 * });
 */
export function replaceContext(ctx: SessionContext, request: ReplacementRequest<ReplacementPlan>): Promise<Replacement>;
export function replaceContext(ctx: SessionContext, request: ReplacementRequest): Promise<Replacement | undefined>;
export async function replaceContext(
  ctx: SessionContext,
  request: ReplacementRequest,
): Promise<Replacement | undefined> {
  const { sessionId, signal } = request;
  const host = await loadValidators(ctx);
  // Waking a session adds to its log, so a plan that comes to nothing leaves it asleep.
  if (!isSessionOpen(ctx, sessionId) && !draft(await getConversation(ctx, sessionId), request)) return undefined;
  const agent = await wakeAgent(ctx, sessionId, signal);

  if (agent.status !== 'running') return replaceWhileHeld(ctx, host, agent, request);

  if (!(await makeRoom(ctx, host, agent, request))) return undefined;
  try {
    return await replaceWhileHeld(ctx, host, agent, request);
  } catch (cause) {
    if (!(cause instanceof ContextError)) throw cause;
    throw new ContextError(cause.code, `${cause.reason} The running turn was stopped.`, {
      cause,
      written: cause.written,
    });
  }
}

function replaceWhileHeld(
  ctx: SessionContext,
  host: HostValidators,
  agent: HostAgent,
  request: ReplacementRequest,
): Promise<Replacement | undefined> {
  return holdAgent(agent, request.signal, async (held) => {
    const checked = await checkPlannedAttachments(ctx, agent, request, held);
    assertStillLive(ctx, agent, held);
    const change = draft(conversationOf(agent), request);
    if (!change) return undefined;
    if (!isDeepStrictEqual(attachmentsIn(change), checked)) {
      throw new ContextError('session-changed', 'The plan changed while its attachments were checked. Try again.');
    }
    commitChange(host, agent, priceAndCheck(ctx, host, agent.session, change));
    await flush(ctx, agent.session);
    return { id: change.id };
  });
}

/** Stops the running turn, but only for a change that would otherwise go through. False if there is no change. */
async function makeRoom(
  ctx: SessionContext,
  host: HostValidators,
  agent: HostAgent,
  request: ReplacementRequest,
): Promise<boolean> {
  const mayStop = request.whileRunning === 'stop';
  if (mayStop) await checkPlannedAttachments(ctx, agent, request, request.signal);
  const change = draft(conversationOf(agent), request);
  if (!change) return false;
  if (!mayStop) throw agentBusy();
  try {
    priceAndCheck(ctx, host, agent.session, change);
  } catch (error) {
    // A call that is still running gets its result when the turn stops.
    const isWaitingForTool = conversationOf(agent).surface.at(-1)?.seq === change.parts.at(-1)?.seqs.at(-1);
    if (!(isWaitingForTool && error instanceof ContextError && error.code === 'splits-tool-call')) throw error;
  }
  await stopTurn(agent, request.signal);
  return true;
}

function draft(conversation: Conversation, { plan, plugin }: ReplacementRequest): Change | undefined {
  const planned = plan(conversation);
  if (planned instanceof Promise) {
    // Left alone, its rejection would end the host.
    planned.catch(() => undefined);
    throw new ContextError('bad-plan', '`plan` must not be async. Await what it needs before the call.');
  }
  return planned && draftChange(conversation, plugin, planned);
}

async function checkPlannedAttachments(
  ctx: SessionContext,
  agent: HostAgent,
  request: ReplacementRequest,
  signal: AbortSignal | undefined,
): Promise<Attachment[]> {
  const attachments = attachmentsIn(draft(conversationOf(agent), request));
  await checkAttachments(ctx, agent.session, attachments, signal);
  return attachments;
}

function attachmentsIn(change: Change | undefined): Attachment[] {
  const messages = [change?.parts[0]?.carrier, change?.prompt];
  return messages.flatMap((message) => attachmentsOf(message?.content ?? []));
}
