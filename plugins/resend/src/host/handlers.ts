import type { Conversation, Round } from 'dsh-plugin-kit/contracts';
import {
  branchSession,
  contextSupport,
  type Diagnostics,
  getConversation,
  isSessionOpen,
  type OperationCall,
  type OperationHandlers,
  replaceContext,
  sendUnsentPrompt,
  type SessionContext,
} from 'dsh-plugin-kit/host';
import { PLUGIN } from '../changes.ts';
import type { Later, resendApi, Target } from '../operations.ts';
import { inspect } from './inspect.ts';
import { describeMarks } from './marks.ts';
import { planReplyEdit, planResend } from './plans.ts';
import { blocked, checked, nothingToRetry } from './refusals.ts';
import { failedRound, findMessage, roundOfPrompt, roundOfReply } from './target.ts';
import { branchPoint, versionsOf } from './versions.ts';

type Resend = Target & { later?: Later };
type PickRound = (conversation: Conversation, target: Target) => Round;

export function createHandlers(ctx: SessionContext, diagnostics: Diagnostics): OperationHandlers<typeof resendApi> {
  function isReadOnly(conversation: Conversation, { sessionId }: Target): boolean {
    return conversation.header.origin === 'subagent' && !isSessionOpen(ctx, sessionId);
  }

  async function resend(
    input: Resend,
    pick: PickRound,
    { signal }: OperationCall,
    text?: string,
  ): Promise<{ promptId: string }> {
    const { id } = await replaceContext(ctx, {
      sessionId: input.sessionId,
      plugin: PLUGIN,
      whileRunning: 'stop',
      signal,
      plan(conversation) {
        if (isReadOnly(conversation, input)) throw blocked('read-only');
        return planResend(conversation, pick(conversation, input), { later: input.later, text });
      },
    });
    return { promptId: id };
  }

  async function changeReply(input: Target, { signal }: OperationCall, text?: string): Promise<{ changed: boolean }> {
    const replacement = await replaceContext(ctx, {
      sessionId: input.sessionId,
      plugin: PLUGIN,
      signal,
      plan(conversation) {
        if (isReadOnly(conversation, input)) throw blocked('read-only');
        return planReplyEdit(conversation, findMessage(conversation, input, 'reply'), text);
      },
    });
    return { changed: replacement !== undefined };
  }

  async function retry(input: Resend, call: OperationCall): Promise<{ promptId: string }> {
    const { sessionId } = input;
    const conversation = await getConversation(ctx, sessionId);
    const unsentId = conversation.unsentPrompt?.message.id;
    const named = input.messageId ?? input.seq;
    if (unsentId !== undefined && (named ?? unsentId) === unsentId) {
      await sendUnsentPrompt(ctx, { sessionId, messageId: unsentId, signal: call.signal });
      return { promptId: unsentId };
    }
    // Fixing the round now keeps a second click from retrying the first click's turn.
    const messageId = named === undefined ? conversation.rounds().at(-1)?.prompt.id : input.messageId;
    if ((named ?? messageId) === undefined) throw nothingToRetry();
    return resend({ ...input, messageId }, failedRound, call);
  }

  /** Logs a change before it starts, so that one which never ends leaves a trace. */
  function logged<Input extends Target, Output>(
    name: string,
    run: (input: Input, call: OperationCall) => Promise<Output>,
  ): typeof run {
    return async (input, call) => {
      const { sessionId, messageId, seq } = input;
      diagnostics.record(`${name}:begin`, { sessionId, messageId, seq });
      try {
        const output = await run(input, call);
        diagnostics.record(`${name}:ok`, { sessionId });
        return output;
      } catch (error) {
        diagnostics.record(`${name}:failed`, { sessionId, error: error instanceof Error ? error : undefined });
        throw error;
      }
    };
  }

  return {
    async status() {
      const { format = null, refusal: why } = await contextSupport(ctx);
      return { version: 2, sessionFormatVersion: format, runtimeValidated: why === undefined, reason: why?.reason };
    },
    async inspect(input) {
      const conversation = await getConversation(ctx, input.sessionId);
      return inspect(conversation, findMessage(conversation, input), isReadOnly(conversation, input));
    },
    marks: async ({ sessionId }) => describeMarks(await getConversation(ctx, sessionId)),
    async versions(input) {
      const conversation = await getConversation(ctx, input.sessionId);
      return versionsOf(conversation, findMessage(conversation, input));
    },

    regenerate: logged('regenerate', (input, call) => resend(input, roundOfReply, call)),
    regenerateFromPrompt: logged('regenerateFromPrompt', (input, call) => resend(input, roundOfPrompt, call)),
    editAndResend: logged('editAndResend', (input, call) => resend(input, roundOfPrompt, call, checked(input.text))),
    retry: logged('retry', retry),
    editReply: logged('editReply', (input, call) => changeReply(input, call, checked(input.text))),
    revertReply: logged('revertReply', (input, call) => changeReply(input, call)),
    branch: logged('branch', async (input) => {
      const conversation = await getConversation(ctx, input.sessionId);
      const beforeSeq = branchPoint(conversation, findMessage(conversation, input));
      return { sessionId: await branchSession(ctx, { sessionId: input.sessionId, beforeSeq }) };
    }),
  };
}
