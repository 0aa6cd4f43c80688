import type { Conversation } from 'dsh-plugin-kit/contracts';
import {
  definePlugin,
  OperationError,
  replaceContext,
  type ReplacementPlan,
  serveOperations,
} from 'dsh-plugin-kit/host';
import { api } from './api.ts';
import { LABEL } from './label.ts';

const plugin = '__NAME__';

/** A whole round, so that no tool call is parted from its result. */
function planToForget(conversation: Conversation, messageId: string): ReplacementPlan {
  const round = conversation.rounds().find(({ prompt }) => prompt.id === messageId);
  if (!round) throw new OperationError('not-in-context', 'The model no longer sees this round.', { status: 409 });
  return { from: round.prompt.id, to: round.last.id, label: LABEL, content: '[The user removed a round here.]' };
}

export default definePlugin({
  name: plugin,
  apply(ctx) {
    serveOperations(ctx, api, {
      async forget({ sessionId, messageId }, { signal }) {
        await replaceContext(ctx, { sessionId, plugin, signal, plan: (now) => planToForget(now, messageId) });
      },
    });
  },
});
